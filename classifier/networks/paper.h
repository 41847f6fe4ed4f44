/* The published classifier: a 6-10-2 network for cuts, a 101-80-2 one for gradual transitions, and a test for camera
 * motion. The paper does not say what the inputs are; docs/method.md gives this reconstruction. */
#pragma once

#include "classifier/scores.h"

enum {
    CUT_INPUTS = 6,
    CUT_HIDDEN = 10,
    GRADUAL_INPUTS = 101,
    GRADUAL_HIDDEN = 80,
    PAPER_OUTPUTS = 2, /* transition, no transition */
    PAPER_INPUTS = CUT_INPUTS + GRADUAL_INPUTS,
    PAPER_LOOKAHEAD = GRADUAL_INPUTS / 2 + 8
};

extern const Scorer PAPER_SCORER;

bool ss_paper_fits(const Model *model);

/* The cut network's inputs, then the gradual one's. */
void ss_paper_inputs(const Rows *rows, int64_t frame, float *inputs);
