/* Choosing the stretches of frames that the network learns from next, and varying them. */
#pragma once

#include "tools/training/backprop.h"
#include "tools/training/fit.h"

typedef struct {
    const Example *example;
    int frame;
} Moment;

typedef struct {
    const GPtrArray *examples;
    InputSummary summary;
    double *reach;          /* for each example, the chance of it or an earlier one */
    GArray *mined, *mining; /* of Moment: the false alarms in real video of the last round, and of this one */
} Sampling;

/* What a pass was filled with. */
typedef struct {
    Moment first;
    bool backwards, mined;
} SampledStretch;

void ss_sampling_open(Sampling *sampling, const GPtrArray *examples);
void ss_sampling_close(Sampling *sampling);
SampledStretch ss_sample_stretch(const Sampling *sampling, Random random, const Shape *shape, int input_count,
                                 Pass *pass);
/* After the pass has run. */
void ss_mine_false_alarms(Sampling *sampling, SampledStretch stretch, const Shape *shape, const Pass *pass);
void ss_begin_round(Sampling *sampling);
