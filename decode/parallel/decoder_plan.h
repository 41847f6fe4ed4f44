/* How many decoders of which kind share a file, and which shortcuts they take. */
#pragma once

#include "decode/fast/shortcuts.h"
#include "decode/parallel/pipeline.h"

typedef struct {
    int nvdec, software; /* decoders */
    int frame_threads;   /* FFmpeg's own, in each software decoder */
    int core_slowness;   /* of a software decoder, as for ss_chunks_claim() */
    ShortcutChoice shortcuts;
    int lowres;
} DecoderPlan;

/* Reads the first packets, and estimates into how many pieces those up to `expected_end` can be cut. */
int64_t ss_survey_pieces(PacketList *packets, int64_t expected_end);

/* After the survey. `nvdec` says that NVDEC takes the stream. */
DecoderPlan ss_plan_decoders(const PacketList *packets, const PipelineSettings *settings, int64_t pieces, bool nvdec);
