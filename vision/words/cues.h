/* Lines of subtitles as plain text, with the times at which they are on screen. All sources of `--describe text` add
 * to one list: the video's tracks, its closed captions, and the files beside it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double start, end; /* in the seconds of the result */
    char *line;
    bool continues; /* it is a further line of the cue before it */
    int source;
} CueLine;

typedef struct {
    GArray *lines; /* of CueLine, source by source */
    int source;    /* that is being added */
    bool growing;  /* that source types its lines out letter by letter, as live captions do */
    GRegex *markup;
} Cues;

Cues ss_cues_new(void);
void ss_cues_free(Cues *cues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cues, ss_cues_free)

void ss_cues_begin_source(Cues *cues, bool growing);

/* Adds the text of a cue, in UTF-8, without the markup of SubRip, WebVTT and ASS. An end of INFINITY stands for the
 * start of the next cue. A line that stays on screen from the cue before, as in rolling captions, is made longer. */
void ss_cues_add(Cues *cues, double start, double end, const char *text);

/* Changes each time t of the lines from `first` on to (t + shift) * scale. */
void ss_cues_retime(Cues *cues, guint first, double shift, double scale);
