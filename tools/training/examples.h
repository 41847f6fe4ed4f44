/* Videos as the networks see them, with the answers: the user's as they are, and edits drawn from them. */
#pragma once

#include "compute/row.h"
#include "tools/training/footage.h"
#include "tools/training/steps.h"

/* Inputs are kept in 16 bits, to halve what is read. */
#define INPUT_UNIT (1.f / 2048)

typedef struct {
    const Footage *footage; /* NULL for a drawn edit */
    int part, frames;       /* here a frame is a step (steps.h) */
    unsigned number;        /* of an edit within its part, so that a run with more edits finds these in the cache */
    GArray *labels;         /* in steps */
    char name[128];         /* of its rows in the cache */
    const int16_t *inputs;  /* ss_input_count() for each frame, once ss_examples_for_fitting() has chosen it */
} Example;

typedef struct {
    float cut, cut_weight, gradual, gradual_weight;
    int type; /* from 0 for a dissolve; negative if unknown */
} Target;

int ss_input_count(shotseg_profile profile);

SmallVideo ss_small_video(const Recipe *recipe, const Footage *footage);

/* An array of Example, with all that the cache lacked now measured. NULL on failure. */
GArray *ss_measure_examples(const Recipe *recipe, const GPtrArray *footage, shotseg_error *error);
/* Gives the examples their inputs, which lie in the file returned. NULL on failure. */
GMappedFile *ss_examples_for_fitting(const Recipe *recipe, GPtrArray *examples, shotseg_error *error);
/* Begins with a Row for each frame. NULL on failure. */
GMappedFile *ss_example_rows(const Recipe *recipe, const Example *example, shotseg_error *error);

/* Of `count` frames from `first` on, or from there back. */
void ss_targets(const Example *example, int first, int count, bool backwards, Target *targets);
