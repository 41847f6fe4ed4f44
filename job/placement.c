#include "job/placement.h"

#include "base/list.h"
#include "compute/gpu.h"
#include "decode/kept/short_file.h"
#include "decode/parallel/pipeline.h"
#include "job/public_call.h"

/* Rough seconds of one core, from the benchmarks. Only their order of size matters. */
static const double MODERN_CODEC_PER_PIXEL = 6e-9, OLDER_CODEC_PER_PIXEL = 3e-9;
static const double ANALYSIS_PER_FRAME[] = {[SHOTSEG_PROFILE_DEFAULT] = 1e-4, [SHOTSEG_PROFILE_PAPER] = 4e-3};
/* Elapsed seconds to start CUDA, and for one more context to join in. */
static const double GPU_START = 1.5, GPU_JOIN = 0.1;

/* What a file must save for NVDEC to take it. Setting it up stalls the files that are on NVDEC already. So the more
 * there are, the more a further one must save, and the largest files end up there. */
typedef struct {
    double elapsed_seconds;
    double core_seconds_for_each_other;
} NvdecPrice;
static const NvdecPrice NEW_DECODER = {0.3, 0.15}, KEPT_DECODER = {0.1, 0.05};

/* A kept decoder is one stream. More cores than this are faster, and a longer file that has the GPU to itself is better
 * shared among several streams. */
enum { CORES_LIKE_ONE_STREAM = 8, FRAMES_FOR_ONE_STREAM = 1200 };

/* A file's decoders may take this much of the GPU's memory or, if that is more, an eighth of what is free. */
static const size_t USUAL_NVDEC_BYTES = (size_t)2600 << 20;
static const size_t SPARE_DEVICE_BYTES = (size_t)600 << 20;

/* The files that this process is reading. */
static struct {
    atomic_int files, files_on_nvdec;
    atomic_bool gpu_wanted, gpu_started;
} process;

static void forget_parents_files(void) {
    process.files = process.files_on_nvdec = 0;
    process.gpu_wanted = process.gpu_started = false;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_parents_files);
}

/* Of one core. */
static double decoding_seconds(DecodingJob job) {
    const double per_pixel = ss_nvdec_is_exact(job.input) ? MODERN_CODEC_PER_PIXEL : OLDER_CODEC_PER_PIXEL;
    return job.frames * job.input->video.width * job.input->video.height * per_pixel;
}

static bool gpu_demanded(const shotseg_options *options) {
    return options->backend == SHOTSEG_BACKEND_CUDA || options->decoder == SHOTSEG_DECODER_NVDEC;
}

/* Many short videos in one context add up to a start worth making. While another file is starting the GPU, one that
 * would only be measured there goes ahead on the cores. */
static bool wants_gpu(shotseg_context *context, double seconds_saved, bool to_decode) {
    if (gpu_demanded(&context->options))
        return true;
    if (!ss_may_use_gpu(&context->options) || context->gpu_failed)
        return false;
    context->seconds_gpu_could_save += seconds_saved;
    if (context->seconds_gpu_could_save <= (process.gpu_started ? GPU_JOIN : GPU_START))
        return false;
    const bool starting = atomic_exchange(&process.gpu_wanted, true) && !process.gpu_started;
    if (starting && !to_decode && process.files > 1)
        return false;
    return ss_gpu_count() > 0;
}

static bool try_gpu(shotseg_context *context, const Placement *placement, shotseg_error *error) {
    if (!ss_gpu_start(context->options.device, NULL, error))
        return false;
    if (placement->gpu_measures && !ss_context_cuda(context, error))
        return false;
    process.gpu_started = true;
    return true;
}

/* Leaves the placement to the CPU if the GPU fails and may be done without. */
static bool start_gpu(shotseg_context *context, Placement *placement, shotseg_error *error) {
    const bool demanded = gpu_demanded(&context->options);
    shotseg_error cause;
    if (try_gpu(context, placement, demanded ? error : &cause))
        return true;
    context->gpu_failed = true;
    placement->gpu_measures = false;
    if (!demanded)
        ss_log(context, "%s; using the CPU", cause.message);
    return !demanded;
}

/* `others` is the number of files on NVDEC. */
static bool nvdec_pays(const shotseg_options *options, DecodingJob job, int threads, int others, NvdecPrice price) {
    if (options->decoder != SHOTSEG_DECODER_AUTO)
        return options->decoder == SHOTSEG_DECODER_NVDEC;
    const double work = decoding_seconds(job);
    return ss_nvdec_is_exact(job.input) && others < MOST_NVDEC_WORKERS && work / threads > price.elapsed_seconds &&
           work > others * price.core_seconds_for_each_other;
}

static bool kept_decoder_pays(const shotseg_context *context, DecodingJob job, int threads, int others) {
    if (!job.plain_pass || !ss_suits_kept_decoder(job.input, context->profile->size))
        return false;
    if (threads > CORES_LIKE_ONE_STREAM && context->options.decoder == SHOTSEG_DECODER_AUTO)
        return false;
    if (process.files == 1 && job.frames > FRAMES_FOR_ONE_STREAM)
        return false;
    return nvdec_pays(&context->options, job, threads, others, KEPT_DECODER);
}

static void give_up_nvdec(Placement *placement) {
    process.files_on_nvdec -= placement->counted_on_nvdec;
    placement->counted_on_nvdec = false;
}

static bool place_on_nvdec(shotseg_context *context, bool kept, bool built, Placement *placement,
                           shotseg_error *error) {
    if (!start_gpu(context, placement, error))
        return false;
    if (context->gpu_failed && !gpu_demanded(&context->options))
        return true;
    const size_t free_bytes = ss_gpu_free_bytes();
    if (free_bytes <= SPARE_DEVICE_BYTES) {
        ss_log(context, "the GPU is too full to decode on; decoding on the CPU");
        return true;
    }
    if (built)
        placement->nvdec_bytes = SS_MIN(free_bytes - SPARE_DEVICE_BYTES, SS_MAX(USUAL_NVDEC_BYTES, free_bytes / 8));
    if (kept && !context->holds_kept_decoders)
        ss_kept_decoders_hold();
    context->holds_kept_decoders |= kept;
    placement->kept_decoder = kept;
    return true;
}

/* Unless the threads were chosen, a file takes its share of the cores. */
static int count_in(const shotseg_context *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    const int files = ++process.files, threads = context->options.threads;
    return context->settings.detect.threads ? threads : (threads + files - 1) / files;
}

bool ss_place(shotseg_context *context, DecodingJob job, Placement *placement, shotseg_error *error) {
    const shotseg_options *options = &context->options;
    const int threads = count_in(context);
    /* The file counts before it is decided. Asking for the GPU is slow, and files that start meanwhile must see it. */
    const int others = process.files_on_nvdec++;
    *placement = (Placement){.threads = threads, .counted = true, .counted_on_nvdec = true};
    const bool kept = kept_decoder_pays(context, job, threads, others);
    const bool built = nvdec_pays(options, job, threads, others, NEW_DECODER);
    double saved = job.frames * ANALYSIS_PER_FRAME[options->profile];
    if (kept || built)
        saved += decoding_seconds(job);
    else
        give_up_nvdec(placement);
    if (!wants_gpu(context, saved / threads, kept || built)) {
        give_up_nvdec(placement);
        return true;
    }
    placement->gpu_measures = options->backend != SHOTSEG_BACKEND_OMP;
    if (!kept && !built)
        return true;
    return place_on_nvdec(context, kept, built, placement, error);
}

bool ss_place_measures(shotseg_context *context, Placement *placement, shotseg_error *error) {
    if (!placement->gpu_measures || context->cuda)
        return true;
    return start_gpu(context, placement, error);
}

void ss_placement_end(Placement *placement) {
    process.files -= placement->counted;
    give_up_nvdec(placement);
    *placement = (Placement){0};
}

bool ss_may_use_gpu(const shotseg_options *options) {
    return options->backend != SHOTSEG_BACKEND_OMP || options->decoder == SHOTSEG_DECODER_NVDEC;
}

/* Feeding one of NVDEC's streams takes from a quarter to two thirds of a core. If software decoders crowd those cores,
 * the streams stall. */
int ss_videos_at_once(const shotseg_options *options, int cpus, int gpus) {
    if (!ss_may_use_gpu(options) || options->decoder == SHOTSEG_DECODER_CPU)
        return cpus;
    const int streams = SS_MIN(gpus * MOST_NVDEC_WORKERS, 4 * cpus);
    return streams + SS_MAX(cpus - streams * 2 / 3, 0);
}

int shotseg_videos_at_once(shotseg_context *context) {
    PUBLIC_CALL;
    if (!shotseg_prepare(context, NULL))
        return 1;
    const shotseg_options *options = &context->options;
    const int gpus = ss_may_use_gpu(options) ? SS_MIN(ss_gpu_count(), 1) : 0;
    return ss_videos_at_once(options, options->threads, gpus);
}
