/* The default profile's network inputs. Stored models depend on their order and meaning. */
#pragma once

#include "classifier/rows.h"

enum {
    FRAME_INPUTS = 9,
    PAIR_INPUTS = 29,
    BLEND_INPUTS = 10, /* for every distance but 1, which has no frame between */
    REGION_INPUTS = 8,
    FIRST_INPUT_COUNT =
        FRAME_INPUTS + MAX_DISTANCES * PAIR_INPUTS + (MAX_DISTANCES - 1) * BLEND_INPUTS, /* of format 1 */
    WHOLE_PICTURE_INPUT_COUNT = FIRST_INPUT_COUNT + MAX_DISTANCES * REGION_INPUTS + 1,   /* of release 1.1's models */
    LOCAL_INPUTS = 85,
    INPUT_COUNT = WHOLE_PICTURE_INPUT_COUNT + LOCAL_INPUTS,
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
    MEASURE_REGIONS,
    MEASURE_TIME,
    MEASURE_RISES,
    MEASURE_SWEEPS,
    MEASURE_GROUPS
} MeasureGroup;

/* Played backwards, an input is `offset` + `sign` times what it was. */
typedef struct {
    MeasureGroup group;
    float sign, offset;
    bool behind; /* it compares with the frame before, and so backwards belongs to that frame */
} InputKind;

/* Pairs are centred on the frame. Values lie within -16 to 16. */
void ss_inputs(const Rows *rows, int64_t frame, float inputs[INPUT_COUNT]);
void ss_input_kinds(InputKind kinds[INPUT_COUNT]);
const char *ss_measure_group_name(MeasureGroup group);
