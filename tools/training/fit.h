/* Fitting each profile's networks to examples. The result does not depend on the number of threads. */
#pragma once

#include "classifier/networks/inputs.h"
#include "tools/training/examples.h"

/* These go on from the model's weights, or add layers to an empty one. The examples have their inputs. */
bool ss_fit_network(const Recipe *recipe, const GPtrArray *examples, Model *model, shotseg_error *error);
bool ss_fit_paper(const Recipe *recipe, const GPtrArray *examples, Model *model, shotseg_error *error);

typedef struct {
    float mean[INPUT_COUNT], scale[INPUT_COUNT];
    InputKind kinds[INPUT_COUNT];
} InputSummary;

/* Of the default profile's inputs. `scale` brings each to a deviation of 1. */
InputSummary ss_summarise_inputs(const GPtrArray *examples);
