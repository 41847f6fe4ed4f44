#include "export/lists/timecode.h"

#include "base/error.h"
#include "base/list.h"
#include "result/shots.h"

#include <glib.h>
#include <libavutil/mathematics.h>

enum { HOURS, MINUTES, SECONDS, FRAMES };

/* Frames a second. A video that is mostly slower than any camera is a screen recording at rest. */
enum { SLOWEST_USUAL_RATE = 23, FASTEST_USUAL_RATE = 61, FASTEST_TIMELINE_RATE = 240 };

typedef struct {
    int fields[4];
    bool drop_frame;
} TimecodeFields;

static void *compile_shape(void *unused) {
    (void)unused;
    return g_regex_new(
        "^(?|(\\d\\d?)[:;]([0-5]\\d)[:;]([0-5]\\d)[:;.](\\d{2,3})|(\\d\\d)([0-5]\\d)([0-5]\\d)(\\d\\d))$",
        G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

static bool parse_label(const char *text, TimecodeFields *label) {
    static GOnce once = G_ONCE_INIT;
    const GRegex *shape = g_once(&once, compile_shape, NULL);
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

long ss_timecode_order(const char *text) {
    TimecodeFields label;
    if (!strpbrk(text, ":;") || strchr(text, '.') || !parse_label(text, &label))
        return -1;
    const int *field = label.fields;
    return ((field[HOURS] * 60L + field[MINUTES]) * 60 + field[SECONDS]) * 1000 + field[FRAMES];
}

/* The rate that a video of variable rate mostly keeps. Where only a common multiple of its rates is known, or the tick
 * of its clock, the mean is nearer. */
static double typical_rate(const shotseg_video *video) {
    if (video->usual_frame_rate.num && ss_ratio_value(video->usual_frame_rate) >= SLOWEST_USUAL_RATE)
        return ss_ratio_value(video->usual_frame_rate);
    const double nominal = ss_ratio_value(video->frame_rate);
    const double mean = video->duration > 0 ? (double)video->frames / video->duration : nominal;
    return nominal > FASTEST_USUAL_RATE && nominal > 1.5 * mean ? mean : nominal;
}

/* Editors take a video of variable rate at the nearest standard one, or else at a whole number. */
static shotseg_ratio edit_rate(const shotseg_video *video) {
    if (!video->variable_rate) {
        const shotseg_ratio standard = ss_standard_rate(ss_ratio_value(video->frame_rate), 1e-4);
        return standard.num ? standard : video->frame_rate;
    }
    const double typical = typical_rate(video);
    const shotseg_ratio standard = ss_standard_rate(typical, 0.1);
    return standard.num ? standard : (shotseg_ratio){(int)SS_CLAMP(ceil(typical), 1, FASTEST_TIMELINE_RATE), 1};
}

static int64_t count_of_label(const EditClock *clock, const TimecodeFields *label) {
    const int *field = label->fields;
    const int64_t minutes = field[HOURS] * 60 + field[MINUTES];
    return (minutes * 60 + field[SECONDS]) * clock->labels + field[FRAMES] - clock->dropped * (minutes - minutes / 10);
}

static bool clock_has_label(const EditClock *clock, const TimecodeFields *label) {
    const int *field = label->fields;
    const bool dropped = field[MINUTES] % 10 && !field[SECONDS] && field[FRAMES] < clock->dropped;
    return field[FRAMES] < clock->labels && !dropped && label->drop_frame == (clock->dropped > 0);
}

static bool refuse_timecode(const EditClock *clock, const char *timecode, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "there is no timecode %s at %.5g frames a second", timecode,
                   ss_ratio_value(clock->rate));
}

bool ss_edit_clock(EditClock *clock, const shotseg_video *video, const char *timecode, shotseg_error *error) {
    const shotseg_ratio rate = edit_rate(video);
    *clock = (EditClock){rate, video->time_base, (int)SS_CLAMP(round(ss_ratio_value(rate)), 1, 1e6)};
    const bool may_drop = rate.den == 1001 && (clock->labels == 30 || clock->labels == 60);
    TimecodeFields label;
    clock->stated = parse_label(timecode ? timecode : video->timecode, &label);
    if (!clock->stated)
        label = (TimecodeFields){.drop_frame = may_drop};
    if (may_drop && label.drop_frame)
        clock->dropped = clock->labels == 30 ? 2 : 4;
    clock->origin = count_of_label(clock, &label);
    if (timecode && !clock_has_label(clock, &label))
        return refuse_timecode(clock, timecode, error);
    return true;
}

bool ss_count_at_timecode(const EditClock *clock, const char *timecode, int64_t *count, shotseg_error *error) {
    TimecodeFields label;
    if (!parse_label(timecode, &label))
        return refuse_timecode(clock, timecode, error);
    label.drop_frame = clock->dropped > 0;
    if (!clock_has_label(clock, &label))
        return refuse_timecode(clock, timecode, error);
    *count = count_of_label(clock, &label);
    if (*count < clock->origin - ss_clock_day(clock) / 2)
        *count += ss_clock_day(clock);
    return true;
}

int64_t ss_clock_count(const EditClock *clock, shotseg_position position) {
    return clock->origin + av_rescale_q(position.pts, (AVRational){clock->time_base.num, clock->time_base.den},
                                        (AVRational){clock->rate.den, clock->rate.num});
}

int64_t ss_clock_day(const EditClock *clock) {
    /* 54 minutes of each hour drop labels. */
    return 24 * (3600LL * clock->labels - 54LL * clock->dropped);
}

void ss_clock_change_rate(EditClock *clock, shotseg_ratio rate) {
    const int labels = (int)lround(ss_ratio_value(rate));
    clock->origin = av_rescale(clock->origin, labels, clock->labels);
    clock->labels = labels;
    clock->dropped = 0;
    clock->rate = rate;
}

int64_t ss_first_millisecond(const shotseg_video *video, shotseg_position position) {
    const double arithmetic_error = 1e-3;
    return (int64_t)ceil(ss_player_time(video, position) * 1000 - arithmetic_error);
}

void ss_write_timecode_cells(FILE *stream, const EditClock *clock, const shotseg_shot *shot) {
    if (!clock->stated) {
        fputs(",,", stream);
        return;
    }
    /* Some spreadsheets take drop-frame's bare semicolon for a separator. */
    const char *quote = clock->dropped ? "\"" : "";
    fprintf(stream, ",%s%s%s", quote, ss_timecode_at(clock, shot->start).text, quote);
    fprintf(stream, ",%s%s%s", quote, ss_timecode_at(clock, shot->end).text, quote);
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
