/* Gathers a result's near misses (result/near_misses.h). They are of three kinds:
 *
 * - candidates that were too weak, or that the second look turned down;
 * - boundaries that would have made a shot shorter than the options allow;
 * - fringes. A wipe or an effect often starts before the networks are sure of it, and a cut may be the middle of one.
 * So the frames around a transition are in doubt for as long as the scores stay raised, and so are those around a weak
 * mix. */
#pragma once

#include "classifier/grammar.h"

/* What a step's scores hint at, far below what would make a candidate. */
typedef struct {
    bool cut : 1, mix : 1;
} Hint;

/* Starts zeroed. */
typedef struct {
    BoundaryList found;  /* in frames, and in any order */
    SS_LIST(Hint) hints; /* of each step */
} NearMissSearch;

/* These are false if memory ran out. */
bool ss_note_scores(NearMissSearch *search, const Scores *scores);
bool ss_note_candidate(NearMissSearch *search, const Track *track, Candidate candidate);

/* Once the result has all its transitions. `from` and `to` are the frames of the track that its shots tile. */
bool ss_list_near_misses(NearMissSearch *search, const Track *track, int64_t from, int64_t to, shotseg_result *result);

void ss_near_miss_search_free(NearMissSearch *search);
