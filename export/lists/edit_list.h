/* Results as an editor's timeline holds them, for the writers of EDL, OTIO, MLT and both Final Cut formats.
 *
 * Each shot is an Edit. In the timeline of a whole video, it lies where it lies in the source. Selected shots, and
 * those of a reel that is cut from several videos, follow each other without gaps. Times are counts of a clock: the
 * media's for a place in the source, and the list's for a place in the timeline, which editors call the record. */
#pragma once

#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"

typedef struct {
    EditClock clock;
    const shotseg_video *video;
    int64_t end;
    char *title, *file_name; /* printable */
    char *reel;              /* printable; empty for none */
    char *url;               /* NULL if the result names no file */
} EditMedia;

typedef struct {
    size_t number; /* of the shot, from 1 */
    const EditMedia *media;
    int64_t start, end;
    int64_t record_start, record_end;
    shotseg_transition_type opening; /* the effect that leads into it; a cut unless effects were asked for */
    int64_t lead, tail;              /* frames of that effect before and after the start */
    struct {
        int64_t start, end; /* in the record */
        char name[48];      /* empty for none */
    } marker;               /* what stands for a gradual transition where there are cuts only */
    json_t *text;           /* from ss_shot_text() */
} Edit;

typedef struct {
    EditClock clock;
    EditMedia *media;
    size_t media_count;
    const EditMedia *main; /* the one that it has most of, whose rate and picture it takes */
    SS_LIST(Edit) edits;   /* an effect only joins two that touch in their source */
    int64_t record_start, record_end;
    char *title; /* printable */
} EditList;

typedef struct {
    bool (*write)(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error);
    /* Changes a video's clock if the format cannot count at its rate. May be NULL. */
    void (*fit_clock)(EditClock *clock, const ExportSettings *settings);
    bool cuts_only;
    bool one_rate; /* it counts the frames of every video at the timeline's rate */
} TimelineFormat;

extern const TimelineFormat EDL_TIMELINE, OTIO_TIMELINE, MLT_TIMELINE, FCP7_TIMELINE, FCPXML_TIMELINE;

/* NULL for a format that is no timeline. */
const TimelineFormat *ss_timeline_format(const Format *format);

/* The timeline of one video. */
bool ss_write_edits(const TimelineFormat *format, FILE *stream, const shotseg_result *result,
                    const ExportSettings *settings, shotseg_error *error);

/* One timeline of the shots of several results that are not omitted. `settings->title` names it. */
bool ss_write_reel(const TimelineFormat *format, FILE *stream, const shotseg_result *const *results, size_t count,
                   const ExportSettings *settings, shotseg_error *error);

/* For formats that name only a file: warns if an editor will play it otherwise than it was read for the result. */
void ss_remark_on_playback(const EditList *list, const ExportSettings *settings);

/* A new object for a template, with a list of the `videos` and one of the `edits`. Each edit has its video as `media`.
 * Its `in`, `out` and `last` count frames from the start of that video, and `start` and `end` from that of the
 * timeline. NULL if memory ran out. */
json_t *ss_edit_values(const EditList *list);

/* Of all audio tracks together. A result that does not record them is taken to have one for each track. */
static inline int ss_audio_channels(const shotseg_video *video) {
    return SS_MAX(video->audio_channels, video->audio_tracks);
}

/* A fade has a way out and a way in; one too short for both is a dissolve. */
static inline bool ss_passes_through_black(const Edit *edit) {
    return edit->opening == SHOTSEG_FADE && edit->lead && edit->tail;
}
