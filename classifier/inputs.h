/* The default profile's network inputs. Stored models depend on their order and meaning. */
#pragma once

#include "classifier/rows.h"

enum {
    FRAME_INPUTS = 9,
    PAIR_INPUTS = 29,
    BLEND_INPUTS = 10, /* for every distance but 1, which has no frame between */
    INPUT_COUNT = FRAME_INPUTS + MAX_DISTANCES * PAIR_INPUTS + (MAX_DISTANCES - 1) * BLEND_INPUTS,
    INPUT_LOOKAHEAD = LONGEST_DISTANCE / 2
};

typedef enum {
    MEASURE_LEVELS,
    MEASURE_CBM,
    MEASURE_LBM,
    MEASURE_PIXELS,
    MEASURE_COLOUR,
    MEASURE_MATCHING,
    MEASURE_BLEND,
    MEASURE_GROUPS
} MeasureGroup;

/* Pairs are centred on the frame. Values lie within -16 to 16. `groups`, if not NULL, gets each input's group. */
void ss_inputs(const Rows *rows, int64_t frame, float *inputs, MeasureGroup *groups);

const char *ss_measure_group_name(MeasureGroup group);
