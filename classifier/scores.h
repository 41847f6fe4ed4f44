/* What either profile's networks say of one frame. */
#pragma once

#include "base/team.h"
#include "classifier/networks/model.h"
#include "classifier/rows.h"

enum { GRADUAL_TYPES = 4 }; /* SHOTSEG_DISSOLVE onwards */

typedef struct {
    float cut;     /* that this is the first frame after a cut */
    float gradual; /* that this frame is mixed */
    float types[GRADUAL_TYPES];
    bool lasting;      /* the frame stays long enough to be a shot by itself */
    bool camera_moves; /* the displacement tables explain the change */
} Scores;

typedef struct {
    void *(*open)(const Model *model); /* NULL if memory ran out */
    /* Takes a place for the next frame's scores. False until more rows have come: call until then after each new row.
     */
    bool (*next)(void *state, const Rows *rows, Scores *scores);
    /* Fills all the places that were taken. The team may be NULL. So is this call if `next` fills them itself. */
    void (*fill)(void *state, Team *team);
    void (*close)(void *state);
} Scorer;

static inline float ss_logistic(float logit) {
    return 1 / (1 + expf(-logit));
}

static inline float ss_logit(float probability) {
    probability = SS_CLAMP(probability, 1e-4f, 1 - 1e-4f);
    return logf(probability / (1 - probability));
}
