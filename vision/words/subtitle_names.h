/* The subtitle files that lie beside a video: for film.mp4 these are film.srt and film.vtt, film.mp4.srt, and those
 * with a language or a kind in their name, such as film.en.srt and film.pt-BR.forced.vtt. */
#pragma once

#define SUBTITLE_EXTENSIONS "srt,vtt"

/* Their paths in the order of their names, for g_strfreev(). */
char **ss_subtitle_files_beside(const char *video);

/* Their names, sizes and times, which change if one is added or edited; "" if there is none. For g_free(). */
char *ss_subtitle_files_stamp(const char *video);
