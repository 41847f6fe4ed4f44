/* A CSV row of measures for each frame. */
#include "base/error.h"
#include "export/lists/format.h"
#include "result/shots.h"

#include <inttypes.h>

bool ss_write_stats(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    if (!result->log.measured)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot find the video, whose frames the format stats measures",
                       result->video.path ? result->video.path : "the result");
    fputs("frame,time,cbm,lbm,brightness,contrast,sharpness,cut_score,gradual_score\n", stream);
    const shotseg_span span = ss_result_span(result);
    for (int64_t frame = span.start.frame; frame < span.end.frame; frame++) {
        const FrameNote *note = ss_log_note(&result->log, frame);
        fprintf(stream, "%" PRId64 ",%.6f,%.6f,%.6f,%.4f,%.4f,%.4f,%.4f,%.4f\n", frame,
                ss_log_position(&result->log, &result->video, frame).time, note->cbm, note->lbm, note->brightness,
                note->contrast, note->sharpness, note->cut_score, note->gradual_score);
    }
    return true;
}
