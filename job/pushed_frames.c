#include "job/pushed_frames.h"

#include "base/error.h"
#include "base/list.h"
#include "compute/gpu.h"

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

static const enum AVPixelFormat FORMATS[] = {
    [SHOTSEG_GRAY] = AV_PIX_FMT_GRAY8,  [SHOTSEG_YUV420P] = AV_PIX_FMT_YUV420P, [SHOTSEG_NV12] = AV_PIX_FMT_NV12,
    [SHOTSEG_P010] = AV_PIX_FMT_P010LE, [SHOTSEG_RGB24] = AV_PIX_FMT_RGB24,     [SHOTSEG_BGR24] = AV_PIX_FMT_BGR24,
    [SHOTSEG_RGBA] = AV_PIX_FMT_RGB0,   [SHOTSEG_BGRA] = AV_PIX_FMT_BGR0,       [SHOTSEG_RGBP] = AV_PIX_FMT_GBRP};

bool ss_wrap_frame(const shotseg_frame *frame, AVFrame *wrapper, shotseg_error *error) {
    if ((unsigned)frame->format >= SS_COUNT(FORMATS) || frame->width <= 0 || frame->height <= 0)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a frame needs a known format and a size");
    if (SS_MAX(frame->width, frame->height) > SHOTSEG_MAX_SIDE || frame->width * frame->height > SHOTSEG_MAX_PIXELS)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "a frame of %dx%d is past the limit", frame->width, frame->height);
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

void ss_move_wrapper(AVFrame *wrapper, ptrdiff_t bytes) {
    for (int i = 0; i < av_pix_fmt_count_planes(wrapper->format); i++)
        wrapper->data[i] += bytes;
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

AVFrame *ss_download_frame(const AVFrame *wrapper) {
    AVFrame *copy = av_frame_alloc();
    if (copy && !copy_to_host(copy, wrapper))
        av_frame_free(&copy);
    return copy;
}
