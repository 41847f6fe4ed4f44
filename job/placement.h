/* Deciding where a file is decoded and analysed. The videos that a process's threads read at the same time share its
 * cores and its GPU, so each decision counts the others. */
#pragma once

#include "decode/source/input.h"
#include "job/context.h"

typedef struct {
    bool gpu_measures;
    bool kept_decoder;  /* as for a pipeline */
    size_t nvdec_bytes; /* likewise */
    int threads;
    bool counted, counted_on_nvdec;
} Placement;

typedef struct {
    const Input *input;
    double frames;   /* about so many will be decoded */
    bool plain_pass; /* all frames are wanted, and none of them whole */
} DecodingJob;

/* Starts the GPU if it is to decode. Both fail only if the options demand a GPU that cannot
 * be had. */
bool ss_place(shotseg_context *context, DecodingJob job, Placement *placement, shotseg_error *error);
/* Starts a GPU that is only to measure, which is best done while the cores are already decoding. */
bool ss_place_measures(shotseg_context *context, Placement *placement, shotseg_error *error);

/* When the file is done, whatever ss_place returned. The placement may also be zeroed. */
void ss_placement_end(Placement *placement);

bool ss_may_use_gpu(const shotseg_options *options);

/* How many short videos keep the cores busy, and the GPUs' decoders if the options let those decode. */
int ss_videos_at_once(const shotseg_options *options, int cpus, int gpus);
