/* The plain formats that give each shot a line or a few. */
#include "base/text.h"
#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

/* TransNetV2's format. A shot that is all transition keeps its middle frame, so that every shot has a line. */
bool ss_write_scenes(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    (void)error;
    FOR_EACH_SHOT(i, result) {
        const shotseg_span clean = ss_shot_interior(result, i);
        const int64_t middle = (result->shots.items[i].start.frame + result->shots.items[i].end.frame) / 2;
        const bool empty = clean.start.frame == clean.end.frame;
        fprintf(stream, "%" PRId64 " %" PRId64 "\n", empty ? middle : clean.start.frame,
                empty ? middle : clean.end.frame - 1);
    }
    return true;
}

/* For x264 and x265. */
bool ss_write_qp(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    (void)error;
    FOR_EACH_SHOT(i, result)
        fprintf(stream, "%" PRId64 " I -1\n", result->shots.items[i].start.frame - result->shots.items[0].start.frame);
    return true;
}

/* The first chapter takes in the sound before the picture, as MP4's chapters must start at 0. */
static int64_t chapter_pts(const shotseg_video *video, shotseg_position position) {
    return position.frame ? llround(ss_player_time(video, position) / ss_ratio_value(video->time_base)) : 0;
}

static void write_chapter_tag(FILE *stream, const char *key, const char *text) {
    if (!*text)
        return;
    fprintf(stream, "%s=", key);
    for (; *text; text++)
        fprintf(stream, "%s%c", strchr("=;#\\", *text) ? "\\" : "", *text);
    fputs(text[-1] == '\\' ? " \n" : "\n", stream); /* FFmpeg takes even an escaped backslash to join two lines */
}

/* FFmpeg's metadata. */
bool ss_write_chapters(FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                       shotseg_error *error) {
    (void)settings;
    (void)error;
    const shotseg_video *video = &result->video;
    fputs(";FFMETADATA1\n", stream);
    FOR_EACH_SHOT(i, result) {
        json_auto_t *text = ss_shot_text(result, i);
        fprintf(stream, "[CHAPTER]\nTIMEBASE=%d/%d\nSTART=%" PRId64 "\nEND=%" PRId64 "\n", video->time_base.num,
                video->time_base.den, chapter_pts(video, result->shots.items[i].start),
                chapter_pts(video, result->shots.items[i].end));
        write_chapter_tag(stream, "title", ss_text_of(text, "name"));
        write_chapter_tag(stream, "comment", ss_text_of(text, "comment"));
    }
    return true;
}

static char *cue_text(const char *text) {
    GString *escaped = g_string_new(text);
    g_string_replace(escaped, "&", "&amp;", 0);
    g_string_replace(escaped, "<", "&lt;", 0);
    g_string_replace(escaped, ">", "&gt;", 0);
    return g_string_free(escaped, FALSE);
}

bool ss_write_vtt(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    (void)error;
    fputs("WEBVTT\n", stream);
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        json_auto_t *text = ss_shot_text(result, i);
        g_autofree char *name = cue_text(ss_text_of(text, "name")), *comment = cue_text(ss_text_of(text, "comment"));
        if (*comment)
            fprintf(stream, "\nNOTE %s\n", comment);
        fprintf(stream, "\n%zu\n%s --> %s\n%s\n", i + 1,
                ss_clock_time(ss_player_time(&result->video, shot->start)).text,
                ss_clock_time(ss_player_time(&result->video, shot->end)).text, name);
    }
    return true;
}
