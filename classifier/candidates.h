/* Turns per-frame scores into cuts and stretches of mixed frames, each with a confidence. */
#pragma once

#include "classifier/scores.h"

/* Frames count from the first one analysed. */
typedef struct {
    int64_t start, end;
    shotseg_transition_type type;
    float confidence;
} Candidate;

typedef SS_LIST(Candidate) CandidateList;

void ss_drop_first_candidate(CandidateList *list);

/* Zeroed but for the first two members. Release `stretch.items`. */
typedef struct {
    const Model *model;
    float least_confidence;
    int64_t first;           /* the frame at which `stretch` starts */
    SS_LIST(Scores) stretch; /* the frames since scores were last low */
} CandidateSearch;

/* Takes the next frame's scores, or NULL at the end, and appends in order what they complete. False without memory. */
bool ss_candidates_add(CandidateSearch *search, const Scores *scores, CandidateList *found);
