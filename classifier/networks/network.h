/* The default profile's classifier: perceptrons that slide along the video, each reading the one before.
 *
 * A stem turns a frame's inputs into a short state. Each block reads the states of three frames, some way apart,
 * through a rectified layer and a linear one, and adds the result to the middle state. A head turns the last state into
 * scores. Beyond the ends of the video, states are 0. FANN runs the head; the layers before it take several frames at
 * once.
 *
 * A model has one or more such networks of one shape, its members, whose logits are averaged. Several narrow ones err
 * less on new video than a wide one of the same cost. */
#pragma once

#include "classifier/scores.h"

enum { HEAD_CUT, HEAD_GRADUAL, HEAD_TYPES, HEAD_OUTPUTS = HEAD_TYPES + GRADUAL_TYPES };

extern const Scorer NETWORK_SCORER;

bool ss_network_fits(const Model *model);

int ss_member_count(const Model *model);
/* One member as a model of its own, which borrows the weights. */
Model ss_member(const Model *model, int index);

Scores ss_head_scores(const float *logits);

/* A layer as a matrix of whole tiles, by input and then output, with the bias as a further row. */
typedef struct {
    int rows, columns, spacing;
    size_t at; /* among all the weights */
} Dense;

typedef struct {
    int count;
    Dense layers[MAX_LAYERS];
    size_t size;
} Shape;

/* These take one member. */
Shape ss_network_shape(const Model *model);
/* Copies between a model and `shape.size` weights, whose padding is left alone. */
void ss_network_pack(const Model *model, float *weights);
void ss_network_unpack(const float *weights, Model *model);
