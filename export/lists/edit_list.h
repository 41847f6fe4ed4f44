/* A result as an editor's timeline holds it, for the writers of EDL, OTIO, MLT and both Final Cut formats.
 *
 * Each shot is an Edit that lies in the timeline where it lies in the source. Times are counts of the list's clock. */
#pragma once

#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"

typedef struct {
    size_t number; /* of the shot, from 1 */
    int64_t start, end;
    shotseg_transition_type opening; /* the effect that leads into it; a cut unless effects were asked for */
    int64_t lead, tail;              /* frames of that effect before and after the start */
    struct {
        int64_t start, end;
        char name[48]; /* empty for none */
    } marker;          /* what stands for a gradual transition where there are cuts only */
    json_t *text;      /* from ss_shot_text() */
} Edit;

typedef struct {
    EditClock clock;
    const shotseg_video *video;
    int64_t media_end;
    SS_LIST(Edit) edits;     /* with gaps where shots are omitted; an effect only joins two that touch */
    char *title, *file_name; /* printable */
    char *reel;              /* printable; empty for none */
    char *url;               /* NULL if the result names no file */
} EditList;

typedef bool (*EditWriter)(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error);

/* Makes the list by the video's own clock, and has `write` write it. */
bool ss_write_edits(EditWriter write, FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                    shotseg_error *error);

/* The same by another clock. */
bool ss_write_edits_by(const EditClock *clock, EditWriter write, FILE *stream, const shotseg_result *result,
                       const ExportSettings *settings, shotseg_error *error);

/* For formats that name only a file: warns if an editor will play it otherwise than it was read for the result. */
void ss_remark_on_playback(const EditList *list, const ExportSettings *settings);

/* A new object for a template. `in`, `out` and `last` count frames from the start of the video, and `start` and `end`
 * from that of the timeline. NULL if memory ran out. */
json_t *ss_edit_values(const EditList *list);

/* Of all audio tracks together. A result that does not record them is taken to have one for each track. */
static inline int ss_audio_channels(const shotseg_video *video) {
    return SS_MAX(video->audio_channels, video->audio_tracks);
}

/* A fade has a way out and a way in; one too short for both is a dissolve. */
static inline bool ss_passes_through_black(const Edit *edit) {
    return edit->opening == SHOTSEG_FADE && edit->lead && edit->tail;
}
