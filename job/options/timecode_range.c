#include "job/options/timecode_range.h"

#include "export/lists/timecode.h"
#include "result/shots.h"

/* Timestamps are rounded, so a timecode stands for a moment that is this far before its frame. */
static const double LEAD_FRAMES = 0.25;

bool ss_option_range_time(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (ss_timecode_order(text) < 0)
        return ss_option_seconds(option, text, field, error);
    *(double *)field = 0;
    return true;
}

const char *ss_range_timecode(const Settings *settings, const char *name) {
    const char *text = ss_option_given(settings, name);
    return text && ss_timecode_order(text) >= 0 ? text : NULL;
}

/* It leaves `seconds` alone if the timecode is NULL. */
static bool time_of(const EditClock *clock, const char *timecode, double *seconds, shotseg_error *error) {
    if (!timecode)
        return true;
    int64_t count;
    if (!ss_count_at_timecode(clock, timecode, &count, error))
        return false;
    if (count < clock->origin)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "starts at timecode %s, which is after %s",
                       ss_timecode(clock, clock->origin).text, timecode);
    *seconds = fmax((double)(count - clock->origin) - LEAD_FRAMES, 0) / ss_ratio_value(clock->rate);
    return true;
}

bool ss_settle_timecodes(const Settings *settings, const shotseg_video *video, shotseg_options *settled,
                         shotseg_error *error) {
    const char *start = ss_range_timecode(settings, "start"), *end = ss_range_timecode(settings, "end");
    if (!start && !end)
        return true;
    EditClock clock;
    if (!ss_edit_clock(&clock, video, settings->lists.timecode, error))
        return false;
    if (!time_of(&clock, start, &settled->start_time, error))
        return false;
    if (!time_of(&clock, end, &settled->end_time, error))
        return false;
    if (settings->duration.seconds > 0)
        settled->end_time = settled->start_time + settings->duration.seconds;
    if ((end || settled->end_time > 0) && settled->end_time <= settled->start_time)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the end must be after the start");
    return true;
}
