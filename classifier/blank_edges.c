#include "classifier/blank_edges.h"

/* The confidence of an edge that only the shades show. */
static const float SHADE_CONFIDENCE = 0.75f;

typedef enum { OUT = -1, IN = 1 } BlankSide; /* also the direction away from the blank */

/* The edge that the shades show between a blank and the picture on one side. It lies at `at`, and a ramp may reach as
 * far as `limit`. */
static BlankEdge edge_in_shades(const Track *track, int64_t at, BlankSide side, int64_t limit) {
    const Shade *shades = track->shades.items;
    BlankEdge edge = {at, at};
    if ((limit - at) * side <= 0)
        return edge;
    limit = SS_CLAMP(limit, at - LONGEST_RAMP, at + LONGEST_RAMP);
    const int64_t beside = side == OUT ? at - 1 : at;
    const Shade blank = shades[beside - side];
    const int64_t ramp = ss_ramp_length(shades, blank, beside, side == OUT ? limit : limit - 1);
    if (ramp > CUT_SLACK && side == OUT)
        edge.start -= ramp;
    if (ramp > CUT_SLACK && side == IN)
        edge.end += ramp;
    if (ramp > CUT_SLACK || ss_stands_out(shades[beside + side * ramp], blank))
        edge.confidence = SHADE_CONFIDENCE;
    return edge;
}

/* Whether a candidate that lies on one side of a blank is part of the edge at `at`, given the ramp there. */
static bool belongs_to_edge(const Track *track, const Candidate *candidate, int64_t at, BlankSide side,
                            BlankEdge ramp) {
    const Shade *shades = track->shades.items;
    const StepRange gap = side == OUT ? (StepRange){candidate->end, at} : (StepRange){at, candidate->start};
    const int64_t ramp_length = ramp.end - ramp.start;
    if (candidate->type == SHOTSEG_CUT)
        return gap.end - gap.start <= SS_CLAMP(ramp_length, CUT_SLACK, MIX_SLACK);
    if (gap.end - gap.start <= ramp_length)
        return true;
    int64_t pictures = 0;
    for (int64_t step = gap.start; step < gap.end && pictures <= MIX_SLACK; step++)
        pictures += !shades[step].dim;
    return pictures <= MIX_SLACK && !ss_outlasts_fade(track, gap);
}

static void add_confidence(BlankEdge *edge, const Candidate *candidate) {
    edge->confidence = edge->seen ? fmaxf(edge->confidence, candidate->confidence) : candidate->confidence;
    edge->seen = true;
}

bool ss_leads_out(const Track *track, const Candidate *candidate, Blank blank, int64_t earliest) {
    const int64_t at = blank.bottom.start;
    return belongs_to_edge(track, candidate, at, OUT, edge_in_shades(track, at, OUT, earliest));
}

static bool starts_at_edge_out(const Candidate *candidate, Blank blank) {
    if (candidate->type == SHOTSEG_CUT)
        return candidate->start <= SS_MIN(blank.bottom.start + CUT_SLACK, blank.bottom.end - 1);
    /* The networks may call a short blank mixed, and nothing around it. */
    return candidate->start < blank.bottom.start || (!blank.is_long && candidate->end <= blank.bottom.end);
}

/* On both sides, a mix that the networks found has its far end where they put it. They place it better than the shades
 * do. */
BlankEdge ss_take_edge_out(const Track *track, CandidateList *candidates, Blank blank, int64_t earliest) {
    BlankEdge edge = edge_in_shades(track, blank.bottom.start, OUT, earliest);
    bool has_mix = false;
    while (candidates->count && starts_at_edge_out(candidates->items, blank)) {
        Candidate *candidate = candidates->items;
        add_confidence(&edge, candidate);
        if (!has_mix && candidate->type != SHOTSEG_CUT && candidate->start < edge.end) {
            edge.start = SS_MIN(SS_MAX(candidate->start, earliest), edge.end);
            edge.wipe = candidate->type == SHOTSEG_WIPE;
            has_mix = true;
        }
        if (candidate->end > blank.bottom.end)
            candidate->start = blank.bottom.end; /* the rest of it is the other edge */
        else
            ss_drop_first_candidate(candidates);
    }
    return edge;
}

bool ss_edge_in_is_ready(const Track *track, int64_t at, int64_t settled) {
    const int64_t count = ss_step_count(track);
    if (track->ended)
        return settled >= count;
    if (count < at + LONGEST_RAMP || settled <= at)
        return false;
    const Candidate next = {settled, settled, SHOTSEG_FADE};
    return !belongs_to_edge(track, &next, at, IN, edge_in_shades(track, at, IN, count));
}

BlankEdge ss_take_edge_in(const Track *track, CandidateList *candidates, int64_t at) {
    const BlankEdge ramp = edge_in_shades(track, at, IN, ss_step_count(track));
    size_t own = 0;
    while (own < candidates->count && belongs_to_edge(track, &candidates->items[own], at, IN, ramp))
        own++;
    /* A ramp stops at the next transition. */
    BlankEdge edge = ramp;
    if (own < candidates->count && candidates->items[own].start <= ramp.end)
        edge = edge_in_shades(track, at, IN, candidates->items[own].start);
    for (; own > 0; own--) {
        const Candidate *candidate = candidates->items;
        if (candidate->type == SHOTSEG_CUT && candidate->start >= at - CUT_SLACK)
            add_confidence(&edge, candidate);
        if (candidate->type != SHOTSEG_CUT && candidate->end > at) {
            add_confidence(&edge, candidate);
            edge.end = candidate->end;
            edge.wipe = candidate->type == SHOTSEG_WIPE;
        }
        ss_drop_first_candidate(candidates);
    }
    return edge;
}
