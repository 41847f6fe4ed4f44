/* Follows a tape frame by frame, and records its stretches, stills, rolls and countdowns. */
#include "vision/tape/tape.h"

#include <math.h>
#include <stdlib.h>

static const double SHORTEST_STILL = 0.15;     /* in seconds */
static const double ROLL_SAMPLE_SECONDS = 0.3; /* between the pictures that are compared for rising text */

enum {
    LEAST_RISES = 10, /* samples in which text rises at one speed, before it counts as a roll */
    MOST_MISSES = 6,  /* samples without such a rise that a roll survives */
    LEAST_TICKS = 4,  /* numbers in a countdown */
};

static bool follow_look(Tape *tape, shotseg_position at, TapeLook look) {
    Stretch *last = tape->stretches.count ? &tape->stretches.items[tape->stretches.count - 1] : NULL;
    if (last)
        last->end = at;
    if (last && last->look == look)
        return true;
    return SS_APPEND(tape->stretches, (Stretch){at, at, look});
}

/* A still goes on if its picture comes back after a dropout. */
static bool end_still(Tape *tape, shotseg_position at) {
    if (at.time - tape->held_since.time < SHORTEST_STILL)
        return true;
    shotseg_segment *last = tape->stills.count ? &tape->stills.items[tape->stills.count - 1] : NULL;
    if (last && tape->held_since.time - last->end.time <= GLITCH && ss_tape_same(&tape->last_still, &tape->held)) {
        last->end = at;
        return true;
    }
    tape->last_still = tape->held;
    return SS_APPEND(tape->stills, (shotseg_segment){tape->held_since, at, SHOTSEG_SEGMENT_FREEZE});
}

static bool follow_still(Tape *tape, shotseg_position at, const TapePicture *picture) {
    if (tape->frames && ss_tape_same(&tape->held, picture))
        return true;
    if (tape->frames) {
        if (!end_still(tape, at))
            return false;
    }
    tape->held = *picture;
    tape->held_since = at;
    return true;
}

/* Credits rise at a steady speed, which a page that someone scrolls does not. */
static bool follow_roll(Tape *tape, shotseg_position at, const TapePicture *picture) {
    if (tape->frames && at.time - tape->sampled_at.time < ROLL_SAMPLE_SECONDS)
        return true;
    const int rise = tape->frames ? ss_tape_rise(&tape->sample, picture) : 0;
    bool noted = true;
    if (rise && tape->rises && abs(rise - tape->rise) <= 1 + rise / 8) {
        tape->misses = SS_MAX(tape->misses - 1, 0);
        tape->rises++;
        if (tape->rises == LEAST_RISES)
            noted = SS_APPEND(tape->rolls, (shotseg_segment){tape->rolling_since, at, SHOTSEG_SEGMENT_CREDITS});
        else if (tape->rises > LEAST_RISES)
            tape->rolls.items[tape->rolls.count - 1].end = at;
    } else if (tape->misses < SS_MIN(tape->rises / 2, MOST_MISSES)) {
        tape->misses++;
    } else {
        tape->rise = rise;
        tape->rises = rise > 0;
        tape->misses = 0;
        tape->rolling_since = tape->sampled_at;
    }
    tape->sample = *picture;
    tape->sampled_at = at;
    return noted;
}

/* Whether a tick follows an earlier one as a leader's next number would. Leaders count seconds, except the Academy
 * leader, which counts feet of 16 frames. Film may have been sped up to 25 frames a second. */
static bool is_next_number(const Tick *earlier, const Tick *tick) {
    const double period = tick->at.time - earlier->at.time;
    const bool counts_seconds = fabs(period - 0.99) <= 0.075, counts_feet = fabs(period - 0.66) <= 0.045;
    if (!counts_seconds && !counts_feet)
        return false;
    if (earlier->count > 1 && fabs(period - earlier->period) > 0.09)
        return false;
    const double around = ss_tape_surround_change(&earlier->picture, &tick->picture);
    return around < 12 && ss_tape_middle_change(&earlier->picture, &tick->picture) > 3 + 1.5 * around;
}

static bool note_series(Tape *tape, const Tick *tick) {
    shotseg_segment *last = tape->countdowns.count ? &tape->countdowns.items[tape->countdowns.count - 1] : NULL;
    tape->counting = true;
    if (last && tick->first.frame <= last->end.frame) {
        last->end = tick->at;
        return true;
    }
    return SS_APPEND(tape->countdowns, (shotseg_segment){tick->first, tick->at, SHOTSEG_SEGMENT_COUNTDOWN});
}

/* The last number lasts until the picture next jumps or goes black, and for no longer than the others. */
static void end_series(Tape *tape, shotseg_position at, bool over) {
    tape->countdowns.items[tape->countdowns.count - 1].end = at;
    tape->counting = !over;
}

static bool follow_count(Tape *tape, shotseg_position at, const TapePicture *picture, TapeLook look) {
    const double change = ss_tape_middle_change(&tape->before, picture);
    const bool jumps = !tape->frames || change > 3 + 1.5 * tape->middle_change;
    tape->middle_change = fmax(fmin(change, 12), 0.8 * tape->middle_change); /* cartoons jump at every other frame */
    const Tick *latest = &tape->ticks[(tape->tick_count + KEPT_TICKS - 1) % KEPT_TICKS];
    if (tape->counting)
        end_series(tape, at, jumps || look == LOOK_BLACK || at.time - latest->at.time > latest->period - 0.01);
    if (!jumps)
        return true;
    const bool could_be_leader = look == LOOK_TEXT || (look == LOOK_PICTURE && ss_tape_plain(picture));
    if (!could_be_leader)
        return true;
    Tick tick = {*picture, at, at, .count = 1};
    for (int i = 0; i < SS_MIN(tape->tick_count, KEPT_TICKS); i++) {
        const Tick *earlier = &tape->ticks[i];
        if (earlier->count >= tick.count && is_next_number(earlier, &tick))
            tick = (Tick){*picture, at, earlier->first, at.time - earlier->at.time, earlier->count + 1};
    }
    tape->ticks[tape->tick_count++ % KEPT_TICKS] = tick;
    if (tick.count < LEAST_TICKS)
        return true;
    return note_series(tape, &tick);
}

bool ss_tape_add(Tape *tape, shotseg_position at, const TapePicture *picture) {
    const TapeLook last = tape->frames ? tape->stretches.items[tape->stretches.count - 1].look : LOOK_PICTURE;
    /* A conversion of the frame rate repeats frames, also of snow. */
    const bool repeats =
        last == LOOK_SNOW && at.time - tape->held_since.time < 0.2 && ss_tape_same(&tape->before, picture);
    const TapeLook look = repeats ? last : ss_tape_look(picture, &tape->before);
    if (!follow_look(tape, at, look))
        return false;
    if (!follow_still(tape, at, picture))
        return false;
    if (!follow_roll(tape, at, picture))
        return false;
    if (!follow_count(tape, at, picture, look))
        return false;
    tape->before = *picture;
    tape->frames++;
    return true;
}

bool ss_tape_end(Tape *tape, shotseg_position end) {
    if (!tape->frames)
        return true;
    tape->stretches.items[tape->stretches.count - 1].end = end;
    if (tape->counting)
        end_series(tape, end, true);
    return end_still(tape, end);
}

void ss_tape_free(Tape *tape) {
    free(tape->stretches.items);
    free(tape->stills.items);
    free(tape->rolls.items);
    free(tape->countdowns.items);
}
