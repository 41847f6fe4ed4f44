/* Reads a video as pictures, mixes and blanks, and finds the boundaries between its shots.
 *
 *     video    = picture (boundary picture)*
 *     boundary = edge | edge blank edge
 *     edge     = cut | mix
 *
 * Cuts and mixes are the networks' candidates. Blanks are found from the shades alone (blanks.h), and so is an edge of
 * a blank that the networks missed (blank_edges.h). A blank with its two edges is read by the first rule that fits:
 *
 * 1. A blank of over 1.1 s is a shot, with a transition on each side.
 * 2. A blank of up to 0.2 s at which the networks saw nothing is a flash or a dropout within one shot.
 * 3. Between two pictures, a blank with a mix on either side is one fade. So is one of up to 0.13 s between two cuts,
 *    unless the networks saw both.
 * 4. At the start or the end of the video, a mix from or to a blank divides nothing. Nor does the cut from a blank
 *    first frame, which many encoders and editors leave.
 * 5. Otherwise the blank is a shot, and its cuts are cuts. */
#pragma once

#include "classifier/candidates.h"
#include "classifier/track.h"

/* In steps. The mixed ones are from `start` to `end`, and the two shots meet at `meeting`. */
typedef struct {
    int64_t start, meeting, end;
    shotseg_transition_type type;
    float confidence;
} Boundary;

typedef SS_LIST(Boundary) BoundaryList;

/* Start it zeroed but for the first two members, and release `candidates.items`. */
typedef struct {
    const Track *track;
    float least_confidence;
    CandidateList candidates; /* those not yet read; the caller appends them in order */
    int64_t last_end;         /* of the latest boundary */
    int64_t searched;         /* every blank before this step has been read */
    bool in_long_blank;       /* its first edge has been read, and it reaches at least to `searched` */
} Grammar;

/* Appends the boundaries that nothing later can change. No candidate that is still to come starts before `settled`.
 * False if memory ran out. */
bool ss_grammar_read(Grammar *grammar, int64_t settled, BoundaryList *found);

/* A step before which no further boundary has its meeting. */
int64_t ss_grammar_settled(const Grammar *grammar, int64_t settled);
