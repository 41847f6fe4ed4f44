/* Decides which of the things noted along a tape are segments. Earlier kinds take precedence over later ones. */
#include "result/segments.h"
#include "result/shots.h"
#include "vision/tape/tape.h"

#include <math.h>
#include <string.h>

/* In seconds. */
static const double SHORTEST_SIGNAL = 0.4, SHORTEST_BLACK = 1.1, SHORTEST_FREEZE = 2, LONGEST_COUNTDOWN = 31,
                    LONGEST_SLATE = 120, LONGEST_GAP_IN_CREDITS = 5;

static double length_of(const shotseg_segment *segment) {
    return segment->end.time - segment->start.time;
}

/* The index of the first segment that ends after the frame. */
static size_t place_of(const shotseg_result *result, int64_t frame) {
    size_t place = result->segments.count;
    while (place && result->segments.items[place - 1].end.frame > frame)
        place--;
    return place;
}

/* Adds those parts of a segment that no other holds and that last long enough. */
static bool claim(shotseg_result *result, shotseg_segment segment, double shortest) {
    for (size_t place = place_of(result, segment.start.frame); segment.start.frame < segment.end.frame; place++) {
        shotseg_segment part = segment;
        segment.start = segment.end;
        if (place < result->segments.count && result->segments.items[place].start.frame < part.end.frame) {
            part.end = result->segments.items[place].start;
            segment.start = result->segments.items[place].end;
        }
        if (part.end.frame <= part.start.frame || length_of(&part) < shortest - 1e-6)
            continue;
        if (!SS_APPEND(result->segments, part))
            return false;
        shotseg_segment *slot = &result->segments.items[place++];
        memmove(slot + 1, slot, (result->segments.count - place) * sizeof *slot);
        *slot = part;
    }
    return true;
}

/* The segment that ends at most a GLITCH before a position; or NULL. */
static const shotseg_segment *segment_before(const shotseg_result *result, shotseg_position at) {
    const size_t place = place_of(result, at.frame);
    if (place == 0)
        return NULL;
    const shotseg_segment *other = &result->segments.items[place - 1];
    return at.time - other->end.time <= GLITCH ? other : NULL;
}

/* The segment that begins at most a GLITCH after a position; or NULL. */
static const shotseg_segment *segment_after(const shotseg_result *result, shotseg_position at) {
    const size_t place = place_of(result, at.frame);
    if (place == result->segments.count)
        return NULL;
    const shotseg_segment *other = &result->segments.items[place];
    return other->start.time - at.time <= GLITCH ? other : NULL;
}

static bool at_an_end(const shotseg_result *result, const shotseg_segment *segment) {
    const shotseg_span all = ss_result_span(result);
    return segment->start.time - all.start.time <= GLITCH || all.end.time - segment->end.time <= GLITCH;
}

static bool borders_on_filler(const shotseg_result *result, const shotseg_segment *segment) {
    return at_an_end(result, segment) || segment_before(result, segment->start) || segment_after(result, segment->end);
}

/* Finds the next run of frames with one look, starting at stretch `*cursor`. A run continues across a glitch that is
 * shorter than the run so far. False if there is none. */
static bool next_run(const Tape *tape, size_t *cursor, TapeLook look, shotseg_segment *run) {
    const Stretch *stretches = tape->stretches.items;
    while (*cursor < tape->stretches.count && stretches[*cursor].look != look)
        ++*cursor;
    if (*cursor == tape->stretches.count)
        return false;
    run->start = stretches[*cursor].start;
    run->end = stretches[*cursor].end;
    ++*cursor;
    const double longest_glitch = look == LOOK_BLACK ? GLITCH / 3 : GLITCH;
    for (size_t i = *cursor; i < tape->stretches.count; i++) {
        if (stretches[i].start.time - run->end.time > fmin(longest_glitch, length_of(run)))
            break;
        if (stretches[i].look == look) {
            run->end = stretches[i].end;
            *cursor = i + 1;
        }
    }
    return true;
}

static bool claim_signal(const Tape *tape, shotseg_result *result, TapeLook look, shotseg_segment_type type,
                         double shortest) {
    shotseg_segment run = {.type = type};
    for (size_t cursor = 0; next_run(tape, &cursor, look, &run);)
        if (!claim(result, run, shortest))
            return false;
    return true;
}

/* A shorter black is part of a fade, unless there is no programme on one side of it. */
static bool claim_black(const Tape *tape, shotseg_result *result) {
    shotseg_segment run = {.type = SHOTSEG_SEGMENT_BLACK};
    for (size_t cursor = 0; next_run(tape, &cursor, LOOK_BLACK, &run);)
        if (!claim(result, run, borders_on_filler(result, &run) ? GLITCH / 3 : SHORTEST_BLACK))
            return false;
    return true;
}

static double seconds_of(const Tape *tape, TapeLook look, double from, double to) {
    size_t low = 0;
    for (size_t high = tape->stretches.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (tape->stretches.items[middle].end.time <= from)
            low = middle + 1;
        else
            high = middle;
    }
    double seconds = 0;
    for (size_t i = low; i < tape->stretches.count && tape->stretches.items[i].start.time < to; i++)
        if (tape->stretches.items[i].look == look)
            seconds += fmin(tape->stretches.items[i].end.time, to) - fmax(tape->stretches.items[i].start.time, from);
    return seconds;
}

/* Captions and slides can also change once a second, but only a leader has no programme on one side. */
static bool is_leader(const Tape *tape, const shotseg_result *result, const shotseg_segment *series) {
    if (length_of(series) >= LONGEST_COUNTDOWN)
        return false;
    const double start = series->start.time, end = series->end.time;
    const bool opens_video = start - ss_result_span(result).start.time <= GLITCH;
    const bool follows_segment = segment_before(result, series->start) != NULL;
    const bool follows_black = seconds_of(tape, LOOK_BLACK, start - 1, start) > GLITCH;
    const bool precedes_black = seconds_of(tape, LOOK_BLACK, end, end + 1) > GLITCH;
    return opens_video || follows_segment || follows_black || precedes_black;
}

static bool claim_countdowns(const Tape *tape, shotseg_result *result) {
    for (size_t i = 0; i < tape->countdowns.count; i++) {
        if (!is_leader(tape, result, &tape->countdowns.items[i]))
            continue;
        if (!claim(result, tape->countdowns.items[i], 0))
            return false;
    }
    return true;
}

static bool is_type(const shotseg_segment *segment, shotseg_segment_type type) {
    return segment && segment->type == type;
}

static const shotseg_segment *before_skipping_black(const shotseg_result *result, shotseg_position at) {
    const shotseg_segment *other = segment_before(result, at);
    return is_type(other, SHOTSEG_SEGMENT_BLACK) ? segment_before(result, other->start) : other;
}

static const shotseg_segment *after_skipping_black(const shotseg_result *result, shotseg_position at) {
    const shotseg_segment *other = segment_after(result, at);
    return is_type(other, SHOTSEG_SEGMENT_BLACK) ? segment_after(result, other->end) : other;
}

/* A card of text is a slate if it stands next to bars or a countdown. With black between it and the bars, it might be
 * the programme's title, so it then counts only if black follows it too. */
static bool is_slate(const shotseg_result *result, const shotseg_segment *card) {
    if (length_of(card) < SHORTEST_SIGNAL || length_of(card) >= LONGEST_SLATE)
        return false;
    const shotseg_segment *previous = segment_before(result, card->start);
    const shotseg_segment *next = after_skipping_black(result, card->end);
    if (is_type(previous, SHOTSEG_SEGMENT_BARS) || is_type(next, SHOTSEG_SEGMENT_COUNTDOWN))
        return true;
    const bool opens_tape = card->start.time < LONGEST_SLATE && (at_an_end(result, card) || previous);
    if (opens_tape && is_type(next, SHOTSEG_SEGMENT_BARS))
        return true;
    return is_type(before_skipping_black(result, card->start), SHOTSEG_SEGMENT_BARS) &&
           is_type(segment_after(result, card->end), SHOTSEG_SEGMENT_BLACK);
}

static bool claim_slates(const Tape *tape, shotseg_result *result) {
    shotseg_segment card = {.type = SHOTSEG_SEGMENT_SLATE};
    for (size_t cursor = 0; next_run(tape, &cursor, LOOK_TEXT, &card);) {
        if (!is_slate(result, &card))
            continue;
        if (!claim(result, card, SHORTEST_SIGNAL))
            return false;
    }
    /* Between bars and a countdown, any still picture is a slate, with text or without. */
    for (size_t i = 0; i < tape->stills.count; i++) {
        card = (shotseg_segment){tape->stills.items[i].start, tape->stills.items[i].end, SHOTSEG_SEGMENT_SLATE};
        if (!is_type(before_skipping_black(result, card.start), SHOTSEG_SEGMENT_BARS) ||
            !is_type(after_skipping_black(result, card.end), SHOTSEG_SEGMENT_COUNTDOWN))
            continue;
        if (!claim(result, card, SHORTEST_SIGNAL))
            return false;
    }
    return true;
}

/* Joins rolls with short gaps between them, and extends each over the text that is on screen as it starts and ends. */
static bool claim_credits(const Tape *tape, shotseg_result *result) {
    for (size_t i = 0; i < tape->rolls.count; i++) {
        shotseg_segment roll = tape->rolls.items[i], text;
        while (i + 1 < tape->rolls.count &&
               tape->rolls.items[i + 1].start.time - roll.end.time < LONGEST_GAP_IN_CREDITS)
            roll.end = tape->rolls.items[++i].end;
        for (size_t cursor = 0; next_run(tape, &cursor, LOOK_TEXT, &text);) {
            if (text.start.frame < roll.start.frame && text.end.frame > roll.start.frame)
                roll.start = text.start;
            if (text.start.frame < roll.end.frame && text.end.frame > roll.end.frame)
                roll.end = text.end;
        }
        if (!claim(result, roll, SHORTEST_SIGNAL))
            return false;
    }
    return true;
}

/* A roll is missed where it has few lines or a picture among them. So a shot that is two thirds credits is all credits.
 */
static bool claim_shots_of_credits(shotseg_result *result) {
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_span shot = ss_shot_interior(result, i);
        int64_t rolling = 0;
        for (int64_t frame = shot.start.frame; frame < shot.end.frame; frame++)
            rolling += is_type(ss_segment_at(result, frame), SHOTSEG_SEGMENT_CREDITS);
        if (3 * rolling <= 2 * (shot.end.frame - shot.start.frame))
            continue;
        if (!claim(result, (shotseg_segment){shot.start, shot.end, SHOTSEG_SEGMENT_CREDITS}, 0))
            return false;
    }
    return true;
}

/* Extends segments over glitches between them and at the ends of the video, which would otherwise count as programme.
 */
static void close_gaps(shotseg_result *result) {
    const shotseg_span all = ss_result_span(result);
    shotseg_segment *segments = result->segments.items;
    size_t kept = 0;
    for (size_t i = 0; i < result->segments.count; i++) {
        const shotseg_position reached = kept ? segments[kept - 1].end : all.start;
        const bool near = segments[i].start.time - reached.time <= GLITCH;
        if (near && kept && segments[kept - 1].type == segments[i].type)
            segments[kept - 1].end = segments[i].end;
        else
            segments[kept++] = (shotseg_segment){near ? reached : segments[i].start, segments[i].end, segments[i].type};
    }
    if (kept && all.end.time - segments[kept - 1].end.time <= GLITCH)
        segments[kept - 1].end = all.end;
    result->segments.count = kept;
}

bool ss_tape_finish(Tape *tape, shotseg_result *result) {
    result->segments_sought = true;
    result->segments.count = 0;
    if (!ss_tape_end(tape, ss_result_span(result).end))
        return false;
    if (!claim_signal(tape, result, LOOK_BARS, SHOTSEG_SEGMENT_BARS, SHORTEST_SIGNAL))
        return false;
    if (!claim_signal(tape, result, LOOK_SNOW, SHOTSEG_SEGMENT_SNOW, SHORTEST_SIGNAL))
        return false;
    if (!claim_signal(tape, result, LOOK_BLUE, SHOTSEG_SEGMENT_BLUE, SHORTEST_SIGNAL))
        return false;
    if (!claim_countdowns(tape, result))
        return false;
    if (!claim_credits(tape, result))
        return false;
    if (!claim_black(tape, result))
        return false;
    if (!claim_shots_of_credits(result))
        return false;
    if (!claim_slates(tape, result))
        return false;
    close_gaps(result);
    for (size_t i = 0; i < tape->stills.count; i++)
        if (!claim(result, tape->stills.items[i], SHORTEST_FREEZE))
            return false;
    return true;
}
