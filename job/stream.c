/* shotseg_stream: frames that the caller decodes. */
#include "base/error.h"
#include "compute/gpu.h"
#include "job/analysis.h"
#include "job/public_call.h"
#include "omp/reduce.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

/* Smaller than a file's batches, since a live source waits for its transitions. */
enum { STREAM_BATCH = 16 };

struct shotseg_stream {
    Analysis analysis;
    PicturePool pool;
    Converter converter;
    AVFrame *wrapper;
    bool cuda;
    Decoded batch[STREAM_BATCH];
    int count;
    bool over; /* it has finished, or has failed in a way that no later frame can mend */
};

static const enum AVPixelFormat FORMATS[] = {
    [SHOTSEG_GRAY] = AV_PIX_FMT_GRAY8,  [SHOTSEG_YUV420P] = AV_PIX_FMT_YUV420P, [SHOTSEG_NV12] = AV_PIX_FMT_NV12,
    [SHOTSEG_P010] = AV_PIX_FMT_P010LE, [SHOTSEG_RGB24] = AV_PIX_FMT_RGB24,     [SHOTSEG_BGR24] = AV_PIX_FMT_BGR24,
    [SHOTSEG_RGBA] = AV_PIX_FMT_RGB0,   [SHOTSEG_BGRA] = AV_PIX_FMT_BGR0,       [SHOTSEG_RGBP] = AV_PIX_FMT_GBRP};

static bool start(shotseg_stream *stream, shotseg_context *context, const shotseg_video *video, shotseg_error *error) {
    stream->cuda = context->options.backend == SHOTSEG_BACKEND_CUDA;
    stream->wrapper = av_frame_alloc();
    if (!stream->wrapper)
        return ss_out_of_memory(error);
    const Timeline timeline = ss_timeline(video->time_base, video->frame_rate, false);
    if (!ss_analysis_open(&stream->analysis, context, video, timeline, error))
        return false;
    const int threads = SS_MIN(context->options.threads, context->profile->thumbnails ? 2 : STREAM_BATCH);
    return ss_analysis_open_backend(&stream->analysis, stream->cuda ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP,
                                    threads, NULL, error);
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
    ss_pool_init(&stream->pool, context->profile->size);
    const shotseg_video video = {
        .path = "", .codec = "rawvideo", .frame_rate = frame_rate, .time_base = time_base, .pixel_aspect = {1, 1}};
    if (start(stream, context, &video, error))
        return stream;
    shotseg_stream_close(stream);
    return NULL;
}

static bool wrap(shotseg_stream *stream, const shotseg_frame *frame, shotseg_error *error) {
    if ((unsigned)frame->format >= SS_COUNT(FORMATS) || frame->width <= 0 || frame->height <= 0)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a frame needs a known format and a size");
    if (SS_MAX(frame->width, frame->height) > SHOTSEG_MAX_SIDE || frame->width * frame->height > SHOTSEG_MAX_PIXELS)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "a frame of %dx%d is past the limit", frame->width, frame->height);
    if (frame->on_device && !stream->cuda)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "frames in device memory need the CUDA backend");
    AVFrame *wrapper = stream->wrapper;
    wrapper->format = FORMATS[frame->format];
    wrapper->width = frame->width;
    wrapper->height = frame->height;
    wrapper->color_range = frame->full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    for (int i = 0; i < av_pix_fmt_count_planes(wrapper->format); i++) {
        const ptrdiff_t stride = frame->strides[i], row = av_image_get_linesize(wrapper->format, frame->width, i);
        if (!frame->planes[i] || stride > INT_MAX || stride < -INT_MAX || (stride < row && stride > -row))
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "plane %d is missing, or its stride is less than a row", i);
        const int place = frame->format == SHOTSEG_RGBP ? (i + 2) % 3 : i; /* FFmpeg's order is G, B, R */
        wrapper->data[place] = (uint8_t *)frame->planes[i];
        wrapper->linesize[place] = (int)stride;
    }
    return true;
}

static bool analyse_batch(shotseg_stream *stream, shotseg_error *error) {
    stream->over = !ss_analysis_add(&stream->analysis, stream->batch, stream->count, error);
    while (stream->count)
        ss_decoded_release(&stream->pool, stream->batch[--stream->count]);
    return !stream->over;
}

static bool still_open(const shotseg_stream *stream, shotseg_error *error) {
    if (!stream || stream->over)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the stream has finished or failed");
    return true;
}

static bool reduce_on_host(shotseg_stream *stream, const AVFrame *frame, shotseg_rectangle crop, Picture *picture,
                           shotseg_error *error) {
    Image image;
    if (!ss_frame_image(&stream->converter, frame, crop, NULL, &image, error))
        return false;
    *picture = ss_pool_take(&stream->pool, false);
    if (!picture->pixels)
        return ss_out_of_memory(error);
    ss_reduce(&image, stream->analysis.context->profile->size, picture->pixels);
    return true;
}

static AVFrame *host_frame(enum AVPixelFormat format, int width, int height) {
    AVFrame *frame = av_frame_alloc();
    if (frame) {
        frame->format = format;
        frame->width = width;
        frame->height = height;
        if (av_frame_get_buffer(frame, 1) < 0) /* rows without gaps */
            av_frame_free(&frame);
    }
    return frame;
}

/* All device work here goes to CUDA's default stream, which is the one that callers can order their own work with. */
static bool gpu_fault(shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU cannot read the frame");
}

/* Reduces each colour where it lies, as if it were gray, and copies those small planes into `small`. */
static bool reduce_colours(const AVFrame *frame, shotseg_rectangle part, uint8_t *scratch, AVFrame *small) {
    const PictureSize size = {small->width, small->height};
    for (int colour = 0; colour < 3; colour++) {
        const AVComponentDescriptor *from = &av_pix_fmt_desc_get(frame->format)->comp[colour];
        const ptrdiff_t stride = frame->linesize[from->plane];
        const Image image = {{{frame->data[from->plane] + part.y * stride + part.x * from->step + from->offset, stride,
                               part.width, part.height, from->step, 1}}};
        if (!ss_gpu_reduce(NULL, &image, size, scratch))
            return false;
        if (!ss_gpu_copy(NULL, small->data[(colour + 2) % 3], scratch, ss_picture_bytes(size)))
            return false;
    }
    return true;
}

/* The picture is in host memory. */
static bool reduce_rgb_on_device(shotseg_stream *stream, uint8_t *scratch, Picture *picture, shotseg_error *error) {
    const shotseg_context *context = stream->analysis.context;
    const AVFrame *frame = stream->wrapper;
    const shotseg_rectangle part = ss_stored_part(context->options.crop, NULL, frame->width, frame->height);
    if (part.width <= 0 || part.height <= 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the crop lies outside the %dx%d picture", frame->width,
                       frame->height);
    AVFrame *small = host_frame(AV_PIX_FMT_GBRP, context->profile->size.width, context->profile->size.height);
    if (!small)
        return ss_out_of_memory(error);
    bool reduced = false;
    if (reduce_colours(frame, part, scratch, small))
        reduced = reduce_on_host(stream, small, (shotseg_rectangle){0}, picture, error);
    else
        gpu_fault(error);
    av_frame_free(&small);
    return reduced;
}

/* The picture is `reduced` itself, or a copy in host memory if the analysis needs one. */
static bool reduce_yuv_on_device(shotseg_stream *stream, Picture reduced, Picture *picture, shotseg_error *error) {
    const shotseg_context *context = stream->analysis.context;
    Image image;
    if (!ss_frame_image(&stream->converter, stream->wrapper, context->options.crop, NULL, &image, error))
        return false;
    if (!ss_gpu_reduce(NULL, &image, context->profile->size, reduced.pixels))
        return gpu_fault(error);
    if (!ss_analysis_needs_host_pictures(&stream->analysis)) {
        *picture = reduced;
        return true;
    }
    *picture = ss_pool_take(&stream->pool, false);
    if (!picture->pixels)
        return ss_out_of_memory(error);
    if (!ss_gpu_copy(NULL, picture->pixels, reduced.pixels, stream->pool.picture_bytes))
        return gpu_fault(error);
    return true;
}

static bool reduce_on_device(shotseg_stream *stream, Picture *picture, shotseg_error *error) {
    if (!ss_gpu_start(stream->analysis.context->options.device, NULL, error))
        return false;
    const Picture reduced = ss_pool_take(&stream->pool, true);
    if (!reduced.pixels)
        return ss_out_of_memory(error);
    bool done;
    if (av_pix_fmt_desc_get(stream->wrapper->format)->flags & AV_PIX_FMT_FLAG_RGB)
        done = reduce_rgb_on_device(stream, reduced.pixels, picture, error);
    else
        done = reduce_yuv_on_device(stream, reduced, picture, error);
    if (picture->pixels != reduced.pixels)
        ss_pool_give(&stream->pool, reduced);
    return done;
}

static bool copy_to_host(AVFrame *copy, const AVFrame *frame) {
    if (av_frame_copy_props(copy, frame) < 0)
        return false;
    copy->format = frame->format;
    copy->width = frame->width;
    copy->height = frame->height;
    for (int i = 0; i < av_pix_fmt_count_planes(frame->format); i++) {
        if (frame->linesize[i] <= 0)
            return false;
        const int rows = AV_CEIL_RSHIFT(frame->height, i ? av_pix_fmt_desc_get(frame->format)->log2_chroma_h : 0);
        const size_t bytes =
            (size_t)(rows - 1) * frame->linesize[i] + av_image_get_linesize(frame->format, frame->width, i);
        copy->buf[i] = av_buffer_alloc(bytes + AV_INPUT_BUFFER_PADDING_SIZE);
        if (!copy->buf[i])
            return false;
        copy->data[i] = copy->buf[i]->data;
        copy->linesize[i] = frame->linesize[i];
        if (!ss_gpu_copy(NULL, copy->data[i], frame->data[i], bytes))
            return false;
    }
    return true;
}

/* Observers look at whole frames in host memory. */
static AVBufferRef *sample(shotseg_stream *stream, bool on_device, const Stamp *stamp) {
    const Sampler sampler = ss_observers_sampler(stream->analysis.observers);
    if (!sampler.take || !sampler.wants(sampler.user, stamp))
        return NULL;
    if (!on_device)
        return sampler.take(sampler.user, stream->wrapper, stamp);
    AVFrame *copy = av_frame_alloc();
    AVBufferRef *taken = NULL;
    if (copy && copy_to_host(copy, stream->wrapper))
        taken = sampler.take(sampler.user, copy, stamp);
    av_frame_free(&copy);
    return taken;
}

static bool reduce(shotseg_stream *stream, bool on_device, Picture *picture, shotseg_error *error) {
    if (on_device)
        return reduce_on_device(stream, picture, error);
    return reduce_on_host(stream, stream->wrapper, stream->analysis.context->options.crop, picture, error);
}

bool shotseg_stream_push(shotseg_stream *stream, const shotseg_frame *callers, shotseg_error *error) {
    PUBLIC_CALL;
    shotseg_frame frame = SHOTSEG_FRAME_INIT;
    if (!still_open(stream, error))
        return false;
    if (callers && !ss_copy_sized(&frame, sizeof frame, callers, error))
        return false;
    if (!wrap(stream, &frame, error))
        return false;
    Decoded decoded = {.stamp = {.pts = frame.pts, .dts = SHOTSEG_NO_PTS}};
    if (!reduce(stream, frame.on_device, &decoded.picture, error))
        return false;
    shotseg_video *video = &stream->analysis.result->video;
    if (!video->width) {
        video->width = frame.width;
        video->height = frame.height;
    }
    decoded.sample = sample(stream, frame.on_device, &decoded.stamp);
    stream->batch[stream->count++] = decoded;
    if (stream->count < STREAM_BATCH)
        return true;
    return analyse_batch(stream, error);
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
    if (!stream)
        return;
    if (stream->cuda && stream->analysis.context) /* its memory is freed on its own device */
        ss_gpu_start(stream->analysis.context->options.device, NULL, NULL);
    while (stream->count)
        ss_decoded_release(&stream->pool, stream->batch[--stream->count]);
    ss_analysis_close(&stream->analysis);
    ss_pool_free(&stream->pool);
    ss_converter_free(&stream->converter);
    av_frame_free(&stream->wrapper);
    free(stream);
}
