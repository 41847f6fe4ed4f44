/* shotseg-ranges/1: the clean ranges, with what a data set filters them by. */
#include "base/error.h"
#include "export/lists/format.h"
#include "result/clip_json.h"
#include "result/json.h"
#include "result/saved/chosen_clips.h"

static json_t *range_json(const shotseg_clip *clip) {
    json_t *object =
        json_pack("{sI si si}", "shot", (json_int_t)clip->shot + 1, "part", clip->part, "parts", clip->parts);
    ss_add_clip_measures(ss_with_span(object, clip->start, clip->end), clip);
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
    return made ? json_pack("{ss so sb sO}", "format", RANGES_FORMAT, "video", ss_video_json(&result->video),
                            "complete", result->complete, "clips", clips)
                : NULL;
}

bool ss_write_clips(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_print_json(stream, ranges_json(result, settings->limits), JSON_INDENT(1), error);
}
