#include "job/placement.h"

#include "base/list.h"
#include "compute/gpu.h"
#include "decode/parallel/pipeline.h"

/* Rough seconds of one core, from the benchmarks. Only their order of size matters. */
static const double MODERN_CODEC_PER_PIXEL = 6e-9, OLDER_CODEC_PER_PIXEL = 3e-9;
static const double ANALYSIS_PER_FRAME[] = {[SHOTSEG_PROFILE_DEFAULT] = 1e-4, [SHOTSEG_PROFILE_PAPER] = 4e-3};
/* Elapsed seconds to start CUDA, and to set up NVDEC for one file. */
static const double GPU_START = 1.5, NVDEC_START = 0.5;
/* Seconds of one core. With less, processes that share a GPU mostly wait for each other to set up NVDEC. */
static const double LEAST_NVDEC_WORK = 2;
static const size_t MOST_NVDEC_BYTES = (size_t)2600 << 20, SPARE_DEVICE_BYTES = (size_t)600 << 20;

static double decoding_per_frame(const Input *input) {
    return (double)input->video.width * input->video.height *
           (ss_nvdec_is_exact(input) ? MODERN_CODEC_PER_PIXEL : OLDER_CODEC_PER_PIXEL);
}

/* Many short videos in one context add up to a start worth making. */
static bool gpu_pays(shotseg_context *context, double saved) {
    if (context->gpu_failed)
        return false;
    context->seconds_gpu_could_save += saved;
    return context->cuda || context->seconds_gpu_could_save > GPU_START;
}

static bool gpu_demanded(const shotseg_options *options) {
    return options->backend == SHOTSEG_BACKEND_CUDA || options->decoder == SHOTSEG_DECODER_NVDEC;
}

/* Leaves the placement to the CPU if the GPU fails and may be done without. `gpu` may be NULL. */
static bool start_gpu(shotseg_context *context, Placement *placement, GpuInfo *gpu, shotseg_error *error) {
    const bool demanded = gpu_demanded(&context->options);
    shotseg_error cause;
    if (ss_gpu_start(context->options.device, gpu, demanded ? error : &cause) &&
        (!placement->gpu_measures || ss_context_cuda(context, demanded ? error : &cause)))
        return true;
    context->gpu_failed = true;
    *placement = (Placement){0};
    if (gpu)
        gpu->free_bytes = 0;
    if (!demanded)
        ss_log(context, "%s; using the CPU", cause.message);
    return !demanded;
}

bool ss_place(shotseg_context *context, const Input *input, double frames, Placement *placement, shotseg_error *error) {
    const shotseg_options *options = &context->options;
    const double share = SS_MAX(frames, 0) / options->threads, decoding = share * decoding_per_frame(input);
    const bool exact = options->decoder == SHOTSEG_DECODER_AUTO && ss_nvdec_is_exact(input),
               nvdec_pays = exact && decoding > NVDEC_START && decoding * options->threads > LEAST_NVDEC_WORK;
    *placement = (Placement){0};
    if (!gpu_demanded(options) &&
        (options->backend == SHOTSEG_BACKEND_OMP ||
         !gpu_pays(context, share * ANALYSIS_PER_FRAME[options->profile] + (nvdec_pays ? decoding : 0)) ||
         !ss_gpu_count()))
        return true;
    placement->gpu_measures = options->backend != SHOTSEG_BACKEND_OMP;
    if (options->decoder != SHOTSEG_DECODER_NVDEC && !nvdec_pays && !(exact && gpu_demanded(options)))
        return true;
    GpuInfo gpu;
    if (!start_gpu(context, placement, &gpu, error))
        return false;
    if (gpu.free_bytes > SPARE_DEVICE_BYTES)
        placement->nvdec_bytes = SS_MIN(gpu.free_bytes - SPARE_DEVICE_BYTES, MOST_NVDEC_BYTES);
    else if (gpu.free_bytes)
        ss_log(context, "the GPU is too full to decode on; decoding on the CPU");
    return true;
}

bool ss_place_measures(shotseg_context *context, Placement *placement, shotseg_error *error) {
    if (!placement->gpu_measures || context->cuda)
        return true;
    return start_gpu(context, placement, NULL, error);
}
