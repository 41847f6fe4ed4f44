#include "classifier/grammar.h"

#include "classifier/blank_edges.h"

#include <stdlib.h>

/* In seconds. See the rules in grammar.h. */
static const double LONGEST_BLINK = 0.13, LONGEST_FLASH = 0.21;

/* A zoom or a light effect that leaves a deviation under this many gray levels is a fade. */
enum { FLASH_CONTRAST = 8 };

static bool emit(Grammar *grammar, Boundary boundary, BoundaryList *found) {
    if (boundary.confidence < grammar->least_confidence)
        return true;
    grammar->last_end = boundary.end;
    grammar->searched = SS_MAX(grammar->searched, boundary.end); /* a mix may run on through another blank */
    if (boundary.start == 0 || boundary.end == ss_step_count(grammar->track))
        return true; /* there is no shot on its other side */
    return SS_APPEND(*found, boundary);
}

/* Boundaries with a blank */

static bool is_cut(BlankEdge edge) {
    return edge.start == edge.end;
}

/* The boundary between a picture and a blank shot. The two meet where the blank starts or ends. */
static bool emit_edge(Grammar *grammar, BlankEdge edge, int64_t meeting, BoundaryList *found) {
    Boundary boundary = {edge.start, meeting, edge.end, SHOTSEG_FADE, edge.confidence};
    if (is_cut(edge))
        boundary.type = SHOTSEG_CUT;
    else if (edge.wipe)
        boundary.type = SHOTSEG_WIPE;
    return emit(grammar, boundary, found);
}

static bool read_short_blank(Grammar *grammar, Blank blank, BoundaryList *found) {
    const Track *track = grammar->track;
    BlankEdge out = ss_take_edge_out(track, &grammar->candidates, blank, grammar->last_end);
    BlankEdge in = ss_take_edge_in(track, &grammar->candidates, blank.bottom.end);
    grammar->searched = blank.end;

    const double seconds = ss_step_seconds(track, out.end, in.start);
    if (!out.seen && !in.seen && (seconds <= LONGEST_FLASH || blank.faint))
        return true;

    const bool opens_video = out.start == 0, closes_video = in.end == ss_step_count(track);
    const bool between_pictures = !opens_video && !closes_video && out.confidence > 0 && in.confidence > 0;
    const bool blink = seconds <= LONGEST_BLINK && !(out.seen && in.seen);
    if (between_pictures && (!is_cut(out) || !is_cut(in) || blink)) {
        const shotseg_transition_type type = out.wipe && in.wipe ? SHOTSEG_WIPE : SHOTSEG_FADE;
        const Boundary fade = {out.start, (out.end + in.start) / 2, in.end, type, fmaxf(out.confidence, in.confidence)};
        return emit(grammar, fade, found);
    }

    const bool first_frame_alone = in.start == 1 && seconds <= LONGEST_BLINK;
    if (opens_video && (!is_cut(in) || first_frame_alone))
        in.confidence = 0;
    if (closes_video && !is_cut(out))
        out.confidence = 0;
    if (!emit_edge(grammar, out, out.end, found))
        return false;
    return emit_edge(grammar, in, in.start, found);
}

/* Boundaries without a blank */

/* Where the shots meet in a fade that has no blank: the middle of its darkest steps, or of its brightest. */
static int64_t middle_of_dip(const Track *track, const Candidate *fade) {
    const Shade *shades = track->shades.items;
    int64_t darkest = fade->start, brightest = fade->start;
    for (int64_t step = fade->start; step < fade->end; step++) {
        if (shades[step].level < shades[darkest].level)
            darkest = step;
        if (shades[step].level > shades[brightest].level)
            brightest = step;
    }
    const int64_t extreme = shades[brightest].contrast < shades[darkest].contrast ? brightest : darkest;
    StepRange dip = {extreme, extreme + 1};
    while (dip.start > fade->start && abs(shades[dip.start - 1].level - shades[extreme].level) < GRAY_LEVEL)
        dip.start--;
    while (dip.end < fade->end && abs(shades[dip.end].level - shades[extreme].level) < GRAY_LEVEL)
        dip.end++;
    /* If a cut ends the fade, its last steps still show the outgoing shot. */
    const bool ends_in_cut = dip.end == fade->end && dip.end < ss_step_count(track) &&
                             shades[dip.end].contrast > 2 * shades[extreme].contrast;
    return ends_in_cut ? dip.end : (dip.start + dip.end) / 2;
}

static bool washes_out(const Track *track, const Candidate *mix) {
    for (int64_t step = SS_MAX(mix->start - 1, 0); step <= mix->end && step < ss_step_count(track); step++)
        if (ss_washed_out(track->shades.items[step], FLASH_CONTRAST))
            return true;
    return false;
}

/* Whether a mix is part of a fade that the first or last step of the video interrupts before it is blank: the contrast
 * keeps falling from the mix to that step, and little is left there. `side` is -1 for the start of the video, and 1 for
 * its end. */
static bool fades_off_the_video(const Track *track, const Candidate *mix, int side) {
    const Shade *shades = track->shades.items;
    const int64_t last = side < 0 ? 0 : ss_step_count(track) - 1;
    const int64_t lit = SS_CLAMP(side < 0 ? mix->end : mix->start - 1, 0, ss_step_count(track) - 1);
    const int64_t beyond = side < 0 ? mix->start - 1 : mix->end;
    if ((side > 0 && !track->ended) || llabs(last - beyond) >= LONGEST_RAMP)
        return false;
    for (int64_t step = beyond; (last - step) * side > 0 && !shades[step].dim; step += side)
        if (llabs(step - lit) >= MIX_SLACK &&
            shades[step].contrast + shades[lit].contrast / 200 >= shades[step - MIX_SLACK * side].contrast)
            return false;
    return 5 * shades[last].contrast < shades[lit].contrast;
}

/* A cut or a mix between two pictures. */
static bool read_lone_candidate(Grammar *grammar, BoundaryList *found) {
    const Track *track = grammar->track;
    Candidate candidate = grammar->candidates.items[0];
    ss_drop_first_candidate(&grammar->candidates);
    if (candidate.type != SHOTSEG_CUT &&
        (fades_off_the_video(track, &candidate, -1) || fades_off_the_video(track, &candidate, 1)))
        return true;
    if (candidate.type == SHOTSEG_OTHER && washes_out(track, &candidate))
        candidate.type = SHOTSEG_FADE;
    Boundary boundary = {candidate.start, (candidate.start + candidate.end) / 2, candidate.end, candidate.type,
                         candidate.confidence};
    if (candidate.type == SHOTSEG_FADE)
        boundary.meeting = middle_of_dip(track, &candidate);
    return emit(grammar, boundary, found);
}

/* Reading */

typedef enum { READ_ON, READ_WAIT, READ_FAILED } ReadState;

static ReadState after(bool emitted) {
    return emitted ? READ_ON : READ_FAILED;
}

static ReadState enter_long_blank(Grammar *grammar, Blank blank, int64_t settled, BoundaryList *found) {
    if (settled <= blank.start + CUT_SLACK && settled < ss_step_count(grammar->track))
        return READ_WAIT;
    const BlankEdge out = ss_take_edge_out(grammar->track, &grammar->candidates, blank, grammar->last_end);
    grammar->searched = blank.end;
    grammar->in_long_blank = true;
    return after(emit_edge(grammar, out, out.end, found));
}

static ReadState leave_long_blank(Grammar *grammar, int64_t settled, BoundaryList *found) {
    grammar->searched = ss_follow_blank(grammar->track, grammar->searched);
    if (!ss_edge_in_is_ready(grammar->track, grammar->searched, settled))
        return READ_WAIT;
    const BlankEdge in = ss_take_edge_in(grammar->track, &grammar->candidates, grammar->searched);
    grammar->in_long_blank = false;
    return after(emit_edge(grammar, in, in.start, found));
}

/* Reads whichever comes first: a candidate that stands alone, or a blank with its edges. */
static ReadState read_next(Grammar *grammar, int64_t settled, BoundaryList *found) {
    if (grammar->in_long_blank)
        return leave_long_blank(grammar, settled, found);
    const Track *track = grammar->track;
    const Blank blank = ss_next_blank(track, grammar->searched);
    grammar->searched = blank.start;
    /* A blank that reaches the latest step may yet grow, and where there is none, one may yet come. */
    const bool undecided = !track->ended && !blank.is_long && blank.end == ss_step_count(track);
    const bool has_blank = !undecided && blank.start < blank.end;

    if (grammar->candidates.count) {
        const Candidate *candidate = grammar->candidates.items;
        const int reach = candidate->type == SHOTSEG_CUT ? MIX_SLACK : LONGEST_RAMP;
        if (undecided && blank.start <= candidate->end + reach)
            return READ_WAIT;
        if (!has_blank || !ss_leads_out(track, candidate, blank, grammar->last_end))
            return after(read_lone_candidate(grammar, found));
    }
    if (!has_blank)
        return READ_WAIT;
    if (blank.is_long)
        return enter_long_blank(grammar, blank, settled, found);
    if (!ss_edge_in_is_ready(track, blank.bottom.end, settled))
        return READ_WAIT;
    return after(read_short_blank(grammar, blank, found));
}

bool ss_grammar_read(Grammar *grammar, int64_t settled, BoundaryList *found) {
    ReadState state = READ_ON;
    while (state == READ_ON)
        state = read_next(grammar, settled, found);
    return state != READ_FAILED;
}

int64_t ss_grammar_settled(const Grammar *grammar, int64_t settled) {
    if (grammar->candidates.count)
        settled = SS_MIN(settled, grammar->candidates.items[0].start);
    return SS_MIN(settled, grammar->searched);
}
