/* The default profile's network (classifier/networks/network.h) over a stretch of frames at once, with its gradient.
 * FANN cannot do this: its trainers see one network and one frame at a time. */
#pragma once

#include "classifier/networks/network.h"
#include "tools/training/edits/edit.h"
#include "tools/training/examples.h"

/* The caller fills the first three members. Matrices are by frame, as wide as the shape says. */
typedef struct {
    int frames; /* at most EDIT_FRAMES */
    Target targets[EDIT_FRAMES];
    float *inputs;
    float *gradient;
    float *outputs[MAX_LAYERS]; /* of each layer: states, hidden values, and last the logits */
    float *state_gradients, *hidden_gradients, *transposed;
} Pass;

/* Release with g_aligned_free. */
Pass *ss_pass_new(const Shape *shape);
/* Fills `outputs` and `gradient`, and returns the loss. */
double ss_backpropagate(const Shape *shape, const float *weights, Pass *pass);

static inline const float *ss_pass_logits(const Shape *shape, const Pass *pass, int frame) {
    return pass->outputs[shape->count - 1] + frame * shape->layers[shape->count - 1].columns;
}
