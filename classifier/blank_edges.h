/* The edges of a blank: the cut or the mix by which the picture goes out, and the one by which it comes in.
 *
 * An edge is made of the networks' candidates that lie beside the blank. The shades supply what those lack: the ramp of
 * a fade of which the networks saw only the cut, or the whole edge if they saw nothing. */
#pragma once

#include "classifier/blanks.h"
#include "classifier/candidates.h"

/* In steps. */
enum {
    MIX_SLACK = 3,    /* by which a mix may stop short of its blank */
    CUT_SLACK = 1,    /* the same for a cut, which may have a blended frame */
    LONGEST_RAMP = 90 /* that is followed in the shades */
};

/* It is a cut if `start` equals `end`. */
typedef struct {
    int64_t start, end;
    float confidence; /* 0 if the picture only drifts into the blank or out of it */
    bool seen;        /* by the networks */
    bool wipe;
} BlankEdge;

/* Whether a candidate that starts before a blank is part of the edge that leads out to it. No ramp reaches back past
 * `earliest`. */
bool ss_leads_out(const Track *track, const Candidate *candidate, Blank blank, int64_t earliest);

/* Whether all the shades and candidates have come that the edge in from a blank ending at `at` may hold. No candidate
 * that is still to come starts before `settled`. */
bool ss_edge_in_is_ready(const Track *track, int64_t at, int64_t settled);

/* Both take their candidates from the front of the list, which holds none that ends before the edge. */
BlankEdge ss_take_edge_out(const Track *track, CandidateList *candidates, Blank blank, int64_t earliest);
BlankEdge ss_take_edge_in(const Track *track, CandidateList *candidates, int64_t at);
