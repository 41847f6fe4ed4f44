#include "export/lists/timecode.h"

#include "base/error.h"
#include "base/list.h"
#include "result/shots.h"

#include <glib.h>
#include <libavutil/mathematics.h>

enum { HOURS, MINUTES, SECONDS, FRAMES };

typedef struct {
    int fields[4];
    bool drop_frame;
} TimecodeFields;

static bool parse_label(const char *text, TimecodeFields *label) {
    g_autoptr(GRegex) shape =
        g_regex_new("^(?|(\\d\\d?)[:;]([0-5]\\d)[:;]([0-5]\\d)[:;.](\\d{2,3})|(\\d\\d)([0-5]\\d)([0-5]\\d)(\\d\\d))$",
                    G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match(shape, text, 0, &match))
        return false;
    for (int i = HOURS; i <= FRAMES; i++) {
        g_autofree char *digits = g_match_info_fetch(match, i + 1);
        label->fields[i] = (int)strtol(digits, NULL, 10);
    }
    label->drop_frame = strpbrk(text, ";.");
    return label->fields[HOURS] < 24;
}

bool ss_is_timecode(const char *text) {
    return parse_label(text, &(TimecodeFields){0});
}

/* Editors take a video of varying rate at the nearest usual one, or a slow one at a whole number. */
static shotseg_ratio edit_rate(const shotseg_video *video) {
    const double rate = ss_ratio_value(video->frame_rate);
    const double mean = video->duration > 0 ? (double)video->frames / video->duration : rate;
    const double typical = video->variable_rate && rate > 240 ? mean : rate; /* a bare tick rate tells nothing */
    const shotseg_ratio standard = ss_standard_rate(typical, video->variable_rate ? 0.1 : 1e-4);
    if (standard.num)
        return standard;
    return video->variable_rate ? (shotseg_ratio){(int)SS_CLAMP(ceil(typical), 1, 240), 1} : video->frame_rate;
}

bool ss_edit_clock(EditClock *clock, const shotseg_video *video, const char *timecode, shotseg_error *error) {
    const shotseg_ratio rate = edit_rate(video);
    const int labels = (int)SS_CLAMP(round(ss_ratio_value(rate)), 1, 1e6);
    const bool may_drop = rate.den == 1001 && (labels == 30 || labels == 60);
    TimecodeFields label;
    const bool stated = parse_label(timecode ? timecode : video->timecode, &label);
    if (!stated)
        label = (TimecodeFields){.drop_frame = may_drop};
    *clock =
        (EditClock){rate, video->time_base, labels, may_drop && label.drop_frame ? labels / 15 : 0, .stated = stated};
    const int *field = label.fields;
    const int64_t minutes = field[HOURS] * 60 + field[MINUTES];
    clock->origin =
        (minutes * 60 + field[SECONDS]) * labels + field[FRAMES] - clock->dropped * (minutes - minutes / 10);
    const bool skipped = minutes % 10 && !field[SECONDS] && field[FRAMES] < clock->dropped;
    if (timecode && (field[FRAMES] >= labels || skipped || (label.drop_frame && !may_drop)))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "there is no timecode %s at %.5g frames a second", timecode,
                       ss_ratio_value(rate));
    return true;
}

int64_t ss_clock_count(const EditClock *clock, shotseg_position position) {
    return clock->origin + av_rescale_q(position.pts, (AVRational){clock->time_base.num, clock->time_base.den},
                                        (AVRational){clock->rate.den, clock->rate.num});
}

int64_t ss_clock_day(const EditClock *clock) {
    return 24 * (3600LL * clock->labels - 54LL * clock->dropped);
}

void ss_clock_change_rate(EditClock *clock, shotseg_ratio rate) {
    const int labels = (int)lround(ss_ratio_value(rate));
    clock->origin = av_rescale(clock->origin, labels, clock->labels);
    clock->labels = labels;
    clock->dropped = 0;
    clock->rate = rate;
}

double ss_player_time(const shotseg_video *video, shotseg_position position) {
    const double lead = (double)video->first_pts * ss_ratio_value(video->time_base) - video->clock_start;
    return position.time + (lead > 2e-6 ? fmin(lead, 1e9) : 0); /* the clock's start is stored to the microsecond */
}

void ss_write_timecode_cells(FILE *stream, const EditClock *clock, const shotseg_shot *shot) {
    for (int end = 0; end < 2; end++) { /* some spreadsheets take a bare semicolon for a separator */
        const char *quote = clock->stated && clock->dropped ? "\"" : "";
        fprintf(stream, ",%s%s%s", quote,
                clock->stated ? ss_timecode_at(clock, end ? shot->end : shot->start).text : "", quote);
    }
}

ClockTime ss_timecode(const EditClock *clock, int64_t count) {
    count = (count % ss_clock_day(clock) + ss_clock_day(clock)) % ss_clock_day(clock);
    const int64_t labels = clock->labels, dropped = clock->dropped;
    const int64_t short_minute = 60 * labels - dropped, ten_minutes = 10 * short_minute + dropped;
    const int64_t short_minutes_begun =
        9 * (count / ten_minutes) + SS_MAX(count % ten_minutes - dropped, 0) / short_minute;
    const int64_t label = count + dropped * short_minutes_begun, seconds = label / labels;
    ClockTime time;
    snprintf(time.text, sizeof time.text, "%02d:%02d:%02d%c%02d", (int)(seconds / 3600 % 24), (int)(seconds / 60 % 60),
             (int)(seconds % 60), dropped ? ';' : ':', (int)(label % labels));
    return time;
}
