#include "result/frame_log.h"

#include "result/samples.h"
#include "result/shots.h"

#include <math.h>
#include <string.h>

#define COLUMN(name) \
    { #name, offsetof(FrameNote, name) }
static const struct {
    const char *name;
    size_t offset;
} COLUMNS[] = {COLUMN(cbm),       COLUMN(lbm),       COLUMN(brightness),    COLUMN(contrast),
               COLUMN(sharpness), COLUMN(cut_score), COLUMN(gradual_score), COLUMN(motion)};

static float *cell(const FrameLog *log, size_t row, size_t column) {
    return (float *)((char *)&log->notes.items[row] + COLUMNS[column].offset);
}

bool ss_log_frame(FrameLog *log, const shotseg_frame_stats *stats) {
    if (!log->notes.count)
        log->first = stats->position.frame;
    log->measured = true;
    return SS_APPEND(log->notes,
                     (FrameNote){stats->position.pts, stats->brightness, stats->contrast, stats->sharpness, stats->cbm,
                                 stats->lbm, stats->cut_score, stats->gradual_score, stats->motion, stats->keyframe});
}

json_t *ss_scores_json(const FrameLog *log) {
    if (!log->measured)
        return json_null();
    json_auto_t *scores = json_pack("{sI s[] s[]}", "first_frame", (json_int_t)log->first, "pts", "keyframe");
    int failures = 0;
    for (size_t row = 0; row < log->notes.count; row++)
        failures |=
            json_array_append_new(json_object_get(scores, "pts"), json_integer(log->notes.items[row].pts)) |
            json_array_append_new(json_object_get(scores, "keyframe"), json_boolean(log->notes.items[row].keyframe));
    for (size_t column = 0; column < SS_COUNT(COLUMNS); column++) {
        json_t *values = json_array();
        for (size_t row = 0; row < log->notes.count; row++) {
            const float value = *cell(log, row, column);
            failures |= json_array_append_new(values, isfinite(value) ? json_real(value) : json_null());
        }
        failures |= json_object_set_new(scores, COLUMNS[column].name, values);
    }
    if (failures || !ss_save_samples(scores, log))
        return NULL;
    return json_incref(scores);
}

bool ss_read_scores(shotseg_result *result, const json_t *scores) {
    FrameLog *log = &result->log;
    const json_t *times = json_object_get(scores, "pts"), *keyframes = json_object_get(scores, "keyframe");
    *log = (FrameLog){json_integer_value(json_object_get(scores, "first_frame")), .measured = true};
    for (size_t row = 0; row < json_array_size(times); row++) {
        const FrameNote note = {json_integer_value(json_array_get(times, row)),
                                .keyframe = json_is_true(json_array_get(keyframes, row))};
        if (note.pts <= (row ? log->notes.items[row - 1].pts : -1) || !SS_APPEND(log->notes, note))
            return false;
        for (size_t column = 0; column < SS_COUNT(COLUMNS); column++) {
            const json_t *value = json_array_get(json_object_get(scores, COLUMNS[column].name), row);
            *cell(log, row, column) = json_is_number(value) ? (float)SS_CLAMP(json_number_value(value), 0, 1e3) : NAN;
        }
    }
    if (log->first < 0 || !ss_log_covers(log, result))
        return false;
    return ss_read_samples(log, scores);
}

bool ss_log_covers(const FrameLog *log, const shotseg_result *result) {
    const shotseg_span span = ss_result_span(result);
    return log->first <= span.start.frame && span.end.frame <= log->first + (int64_t)log->notes.count;
}

shotseg_position ss_log_position(const FrameLog *log, const shotseg_video *video, int64_t frame) {
    const bool logged = frame < log->first + (int64_t)log->notes.count;
    return ss_position(
        frame, logged ? ss_log_note(log, frame)->pts : llround(video->duration / ss_ratio_value(video->time_base)),
        video->time_base);
}

bool shotseg_result_frame(const shotseg_result *result, int64_t frame, shotseg_frame_stats *stats, size_t size) {
    const shotseg_span span = ss_result_span(result);
    if (!result->log.measured || frame < span.start.frame || frame >= span.end.frame)
        return false;
    const FrameNote *note = ss_log_note(&result->log, frame);
    const shotseg_frame_stats whole = {ss_position(frame, note->pts, result->video.time_base),
                                       note->cbm,
                                       note->lbm,
                                       note->brightness,
                                       note->contrast,
                                       note->sharpness,
                                       note->cut_score,
                                       note->gradual_score,
                                       note->keyframe,
                                       note->motion};
    memcpy(stats, &whole, SS_MIN(size, sizeof whole));
    return true;
}

int64_t ss_log_keyframe(const FrameLog *log, int64_t frame) {
    while (frame > log->first && !ss_log_note(log, frame)->keyframe)
        frame--;
    return frame;
}

void ss_log_free(FrameLog *log) {
    free(log->notes.items);
    free(log->scans.items);
    free(log->pictures.items);
    *log = (FrameLog){0};
}
