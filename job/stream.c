/* shotseg_stream: frames that the caller decodes. */
#include "base/crew.h"
#include "base/error.h"
#include "job/analysis.h"
#include "job/public_call.h"
#include "job/pushed_frames.h"
#include "omp/reduce.h"

#include <unistd.h>

/* So many frames are gathered before they are analysed. It is few, since a live source waits for its transitions. */
enum { LEAST_BATCH = 16 };

struct shotseg_stream {
    Analysis analysis;
    Crew crew;
    pid_t process;
    PicturePool pool;
    Converter converter;
    AVFrame *wrapper;
    bool cuda;
    GpuQueue *queue; /* once a frame has come in device memory */
    Decoded batch[BATCH_FRAMES];
    int count;
    int64_t pushed; /* frames so far */
    bool over;      /* it has finished, or has failed in a way that no later frame can mend */
};

/* Frames of one layout, each `spacing` bytes after the one before, and the pictures that they are reduced to. */
typedef struct {
    Image first;
    ptrdiff_t spacing;
    int count;
    PictureSize size;
    Picture pictures[BATCH_FRAMES];
    GpuQueue *queue; /* NULL for frames in host memory */
    int device;
    bool gpu_failed;
} FrameRun;

static bool start(shotseg_stream *stream, shotseg_context *context, const shotseg_video *video, shotseg_error *error) {
    stream->cuda = context->options.backend == SHOTSEG_BACKEND_CUDA;
    stream->wrapper = av_frame_alloc();
    if (!stream->wrapper)
        return ss_out_of_memory(error);
    const Timeline timeline = ss_timeline(video->time_base, video->frame_rate, false);
    if (!ss_analysis_open(&stream->analysis, context, video, timeline, error))
        return false;
    return ss_analysis_open_backend(&stream->analysis, stream->cuda ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP,
                                    stream->crew.count + 1, &stream->crew.team, error);
}

shotseg_stream *shotseg_stream_open(shotseg_context *context, shotseg_ratio frame_rate, shotseg_ratio time_base,
                                    shotseg_error *error) {
    PUBLIC_CALL;
    if (!context || frame_rate.num <= 0 || frame_rate.den <= 0 || time_base.num <= 0 || time_base.den <= 0) {
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                     "a stream needs a context, and a positive frame rate and time base");
        return NULL;
    }
    if (!shotseg_prepare(context, error))
        return NULL;
    shotseg_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        ss_out_of_memory(error);
        return NULL;
    }
    stream->process = getpid();
    ss_crew_start(&stream->crew, context->options.threads - 1);
    ss_pool_init(&stream->pool, context->profile->size);
    const shotseg_video video = {
        .path = "", .codec = "rawvideo", .frame_rate = frame_rate, .time_base = time_base, .pixel_aspect = {1, 1}};
    if (start(stream, context, &video, error))
        return stream;
    shotseg_stream_close(stream);
    return NULL;
}

static void release_batch(shotseg_stream *stream) {
    while (stream->count)
        ss_decoded_release(&stream->pool, stream->batch[--stream->count]);
}

static bool someone_waits(const shotseg_stream *stream) {
    const shotseg_options *options = &stream->analysis.context->options;
    return options->on_transition || options->on_frame;
}

static bool analyse_batch(shotseg_stream *stream, shotseg_error *error) {
    stream->over = !ss_analysis_add(&stream->analysis, stream->batch, stream->count, someone_waits(stream), error);
    release_batch(stream);
    return !stream->over;
}

static bool still_open(const shotseg_stream *stream, shotseg_error *error) {
    if (!stream || stream->over)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the stream has finished or failed");
    if (stream->process != getpid())
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the stream belongs to the process that opened it");
    return true;
}

static Image image_at(const FrameRun *run, int index) {
    Image image = run->first;
    for (int i = 0; i < 3 && image.planes[i].data; i++)
        image.planes[i].data += index * run->spacing;
    return image;
}

static void reduce_on_host(void *user, int index) {
    const FrameRun *run = user;
    const Image image = image_at(run, index);
    ss_reduce(&image, run->size, run->pictures[index].pixels);
}

static void reduce_on_device(void *user, int index) {
    (void)index;
    FrameRun *run = user;
    run->gpu_failed = !ss_gpu_start(run->device, NULL, NULL);
    if (!run->gpu_failed)
        run->gpu_failed = !ss_gpu_reduce(run->queue, &run->first, run->spacing, run->count, run->size, run->pictures);
}

/* CUDA's default stream is the one that callers can order their own work with. */
static bool open_queue(shotseg_stream *stream, shotseg_error *error) {
    if (!stream->queue)
        stream->queue = ss_gpu_queue_open(stream->analysis.context->options.device, QUEUE_AFTER_DEFAULT_STREAM);
    if (!stream->queue)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU failed or is full");
    return true;
}

/* The run starts at the wrapped frame. */
static bool prepare_run(shotseg_stream *stream, bool on_device, FrameRun *run, shotseg_error *error) {
    const shotseg_options *options = &stream->analysis.context->options;
    if (!ss_frame_image(&stream->converter, stream->wrapper, options->crop, NULL, &run->first, error))
        return false;
    if (on_device && !open_queue(stream, error))
        return false;
    run->queue = on_device ? stream->queue : NULL;
    run->device = options->device;
    for (int i = 0; i < run->count; i++) {
        run->pictures[i] = ss_pool_take(&stream->pool);
        if (!run->pictures[i].pixels)
            return ss_out_of_memory(error);
    }
    return true;
}

/* Meanwhile it analyses the frames before the run, if they are enough. */
static bool reduce(shotseg_stream *stream, bool on_device, FrameRun *run, shotseg_error *error) {
    if (!prepare_run(stream, on_device, run, error))
        return false;
    Team *team = &stream->crew.team;
    Tasks tasks = on_device ? (Tasks){reduce_on_device, run, 1} : (Tasks){reduce_on_host, run, run->count};
    if (stream->count < LEAST_BATCH) {
        ss_run_together(team, tasks);
    } else {
        ss_team_post(team, &tasks);
        const bool analysed = analyse_batch(stream, error);
        ss_team_finish(team, &tasks);
        if (!analysed)
            return false;
    }
    if (run->gpu_failed)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU cannot read the frame");
    return true;
}

/* Observers look at whole frames in host memory. */
static AVBufferRef *sample(shotseg_stream *stream, bool on_device, const Stamp *stamp) {
    const Sampler sampler = ss_observers_sampler(stream->analysis.observers);
    if (!sampler.take || !sampler.wants(sampler.user, stamp))
        return NULL;
    if (!on_device)
        return sampler.take(sampler.user, stream->wrapper, stamp);
    AVFrame *copy = ss_download_frame(stream->wrapper);
    AVBufferRef *taken = copy ? sampler.take(sampler.user, copy, stamp) : NULL;
    av_frame_free(&copy);
    return taken;
}

/* Copying rows off the device would slow a batch of frames. What is not scanned here, shotseg_measure makes up. */
static AVBufferRef *scan(shotseg_stream *stream, bool on_device, const Image *image, const Stamp *stamp) {
    const Analysis *analysis = &stream->analysis;
    if (on_device || !ss_observers_sampler(analysis->observers).scans)
        return NULL;
    return ss_scan_is_due(stamp, &analysis->result->video) ? ss_scan_rows(image, NULL) : NULL;
}

/* Takes frames from the wrapped one on. The batch must have room for them. */
static bool add_frames(shotseg_stream *stream, bool on_device, int count, ptrdiff_t spacing, const int64_t *pts,
                       shotseg_error *error) {
    FrameRun run = {.spacing = spacing, .count = count, .size = stream->analysis.context->profile->size};
    if (!reduce(stream, on_device, &run, error)) {
        for (int i = 0; i < count; i++)
            ss_pool_give(&stream->pool, run.pictures[i]);
        return false;
    }
    shotseg_video *video = &stream->analysis.result->video;
    if (!video->width) {
        video->width = stream->wrapper->width;
        video->height = stream->wrapper->height;
    }
    for (int i = 0; i < count; i++) {
        Decoded *decoded = &stream->batch[stream->count++];
        *decoded = (Decoded){run.pictures[i], {.pts = pts ? pts[i] : SHOTSEG_NO_PTS, .dts = SHOTSEG_NO_PTS}};
        decoded->stamp.packet = stream->pushed++;
        decoded->sample = sample(stream, on_device, &decoded->stamp);
        const Image image = image_at(&run, i);
        decoded->scan = scan(stream, on_device, &image, &decoded->stamp);
        ss_move_wrapper(stream->wrapper, spacing);
    }
    if (stream->count < LEAST_BATCH || !someone_waits(stream))
        return true;
    return analyse_batch(stream, error);
}

/* Completes a caller's frame, checks it, and wraps it. */
static bool take_frame(shotseg_stream *stream, const shotseg_frame *callers, shotseg_frame *frame,
                       shotseg_error *error) {
    *frame = (shotseg_frame)SHOTSEG_FRAME_INIT;
    if (!still_open(stream, error))
        return false;
    if (callers && !ss_copy_sized(frame, sizeof *frame, callers, error))
        return false;
    if (frame->on_device && !stream->cuda)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "frames in device memory need the CUDA backend");
    return ss_wrap_frame(frame, stream->wrapper, error);
}

bool shotseg_stream_push(shotseg_stream *stream, const shotseg_frame *frame, shotseg_error *error) {
    PUBLIC_CALL;
    shotseg_frame whole;
    if (!take_frame(stream, frame, &whole, error))
        return false;
    return add_frames(stream, whole.on_device, 1, 0, &whole.pts, error);
}

bool shotseg_stream_push_batch(shotseg_stream *stream, const shotseg_frame *first, size_t count, ptrdiff_t spacing,
                               const int64_t *pts, shotseg_error *error) {
    PUBLIC_CALL;
    shotseg_frame whole;
    if (!take_frame(stream, first, &whole, error))
        return false;
    for (size_t done = 0; done < count;) {
        const int staying = stream->count < LEAST_BATCH ? stream->count : 0;
        const int part = (int)SS_MIN(count - done, (size_t)(BATCH_FRAMES - staying));
        if (!add_frames(stream, whole.on_device, part, spacing, pts ? pts + done : NULL, error))
            return false;
        done += part;
    }
    return true;
}

shotseg_result *shotseg_stream_finish(shotseg_stream *stream, shotseg_error *error) {
    PUBLIC_CALL;
    if (!still_open(stream, error))
        return NULL;
    if (!analyse_batch(stream, error))
        return NULL;
    stream->over = true;
    return ss_analysis_finish(&stream->analysis, error);
}

void shotseg_stream_close(shotseg_stream *stream) {
    PUBLIC_CALL;
    /* A forked child has none of the stream's threads, which may have been in the middle of changing it. */
    if (!stream || stream->process != getpid())
        return;
    if (stream->queue) /* its memory is freed on its own device */
        ss_gpu_start(stream->analysis.context->options.device, NULL, NULL);
    ss_gpu_queue_close(stream->queue);
    release_batch(stream);
    ss_analysis_close(&stream->analysis);
    ss_crew_stop(&stream->crew);
    ss_pool_free(&stream->pool);
    ss_converter_free(&stream->converter);
    av_frame_free(&stream->wrapper);
    free(stream);
}
