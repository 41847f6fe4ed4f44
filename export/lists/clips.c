/* shotseg-ranges/1: the clean ranges, with what a data set filters them by. */
#include "base/error.h"
#include "export/lists/format.h"
#include "result/json.h"

#include <math.h>

static json_t *rounded(double value, double scale) {
    return isnan(value) ? json_null() : json_real(round(value * scale) / scale);
}

static json_t *range_json(const shotseg_clip *clip) {
    json_t *object = ss_with_span(json_pack("{sI si}", "shot", (json_int_t)clip->shot + 1, "part", clip->part),
                                  clip->start, clip->end);
    json_object_update_new(object, json_pack("{so so so so so}", "motion", rounded(clip->motion, 1e5), "brightness",
                                             rounded(clip->brightness, 1e5), "sharpness", rounded(clip->sharpness, 1e5),
                                             "start_confidence", rounded(clip->start_confidence, 1e3), "end_confidence",
                                             rounded(clip->end_confidence, 1e3)));
    json_object_set_new(object, "risk", rounded(clip->risk, 1e4));
    return object;
}

static json_t *ranges_json(const shotseg_result *result, RangeLimits limits) {
    Ranges ranges = {0};
    json_auto_t *clips = json_array();
    limits.clean = true;
    bool made = ss_plan_ranges(&ranges, result, &result->log, &limits);
    for (size_t i = 0; made && i < ranges.count; i++)
        made = json_array_append_new(clips, range_json(&ranges.items[i])) == 0;
    free(ranges.items);
    return made ? json_pack("{ss so sb sO}", "format", "shotseg-ranges/1", "video", ss_video_json(&result->video),
                            "complete", result->complete, "clips", clips)
                : NULL;
}

bool ss_write_clips(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_print_json(stream, ranges_json(result, settings->limits), JSON_INDENT(1), error);
}
