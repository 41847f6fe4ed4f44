/* Turns the networks' scores into candidates: cuts, and runs of mixed frames, each with a confidence.
 *
 * Scores are collected while anything is going on, and that stretch is resolved once they are low again. A "frame" here
 * is a step of the track (track.h), which at high frame rates stands for several. */
#pragma once

#include "classifier/scores.h"

/* The mixed frames are from `start` to `end`. A cut has none, and both are its first new frame. */
typedef struct {
    int64_t start, end;
    shotseg_transition_type type;
    float confidence;
} Candidate;

typedef SS_LIST(Candidate) CandidateList;

void ss_drop_first_candidate(CandidateList *list);

/* Zeroed but for the first two members. Release the items of both lists. */
typedef struct {
    const Model *model;
    float least_confidence;
    int64_t first;           /* the frame at which `stretch` starts */
    SS_LIST(Scores) stretch; /* the frames since scores were last low */
    CandidateList weak;      /* those under the least confidence, in any order, until the caller takes them */
} CandidateSearch;

/* Takes the next frame's scores, or NULL at the end, and appends in order what they complete. False without memory. */
bool ss_candidates_add(CandidateSearch *search, const Scores *scores, CandidateList *found);

/* The score at which a cut has this confidence. */
float ss_cut_score_for(const Model *model, float confidence);
