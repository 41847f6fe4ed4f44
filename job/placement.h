/* Deciding where a file is decoded and analysed. */
#pragma once

#include "decode/source/input.h"
#include "job/context.h"

typedef struct {
    bool gpu_measures;
    size_t nvdec_bytes; /* 0 for software decoding */
} Placement;

/* For about so many frames. Starts the GPU if it is to decode. Both fail only if the options demand a GPU that cannot
 * be had. */
bool ss_place(shotseg_context *context, const Input *input, double frames, Placement *placement, shotseg_error *error);
/* Starts a GPU that is only to measure, which is best done while the cores are already decoding. */
bool ss_place_measures(shotseg_context *context, Placement *placement, shotseg_error *error);
