#include "decode/picture/image.h"

#include "base/error.h"
#include "base/list.h"

#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

/* Little-endian YUV, RGB or gray of 8 to 16 bits is read where it lies. */
static bool readable(const AVPixFmtDescriptor *format) {
    const uint64_t others = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_BITSTREAM |
                            AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER;
    const bool uneven_steps = format->log2_chroma_w == 2 && !(format->flags & AV_PIX_FMT_FLAG_PLANAR);
    if (format->flags & others || uneven_steps || strncmp(format->name, "xyz", 3) == 0)
        return false;
    for (int i = 0; i < format->nb_components; i++)
        if (format->comp[i].depth < 8 || format->comp[i].depth + format->comp[i].shift > 16)
            return false;
    return true;
}

static const AVFrame *convert(Converter *converter, const AVFrame *frame) {
    AVFrame *converted = converter->converted;
    if (!converted || converted->width != frame->width || converted->height != frame->height) {
        av_frame_free(&converter->converted);
        converted = converter->converted = av_frame_alloc();
        if (!converted)
            return NULL;
        converted->format = AV_PIX_FMT_YUV444P;
        converted->width = frame->width;
        converted->height = frame->height;
    }
    converter->scaler =
        sws_getCachedContext(converter->scaler, frame->width, frame->height, frame->format, frame->width, frame->height,
                             AV_PIX_FMT_YUV444P, SWS_POINT | SWS_BITEXACT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!converter->scaler)
        return NULL;
    if (!converted->data[0] && av_frame_get_buffer(converted, 0) < 0)
        return NULL;
    const int rows = sws_scale(converter->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                               frame->height, converted->data, converted->linesize);
    return rows < 0 ? NULL : converted;
}

shotseg_rectangle ss_stored_part(shotseg_rectangle crop, const shotseg_video *video, int width, int height) {
    if (!crop.width)
        return (shotseg_rectangle){0, 0, width, height};
    for (int turned = video ? video->rotation : 0; turned > 0; turned -= 90) {
        const int shown_width = turned % 180 ? height : width;
        crop = (shotseg_rectangle){crop.y, shown_width - crop.x - crop.width, crop.height, crop.width};
    }
    if (video && video->mirrored)
        crop.x = width - crop.x - crop.width;
    const int left = SS_MAX(crop.x, 0), top = SS_MAX(crop.y, 0);
    return (shotseg_rectangle){left, top, SS_MIN(crop.x + crop.width, width) - left,
                               SS_MIN(crop.y + crop.height, height) - top};
}

static Plane plane_of(const AVFrame *frame, const AVPixFmtDescriptor *format, int component, shotseg_rectangle part) {
    const AVComponentDescriptor *layout = &format->comp[component];
    const int x_bits = component ? format->log2_chroma_w : 0, y_bits = component ? format->log2_chroma_h : 0;
    const int left = part.x >> x_bits, top = part.y >> y_bits;
    const ptrdiff_t stride = frame->linesize[layout->plane];
    return (Plane){.data = frame->data[layout->plane] + top * stride + left * layout->step + layout->offset,
                   .stride = stride,
                   .width = AV_CEIL_RSHIFT(part.x + part.width, x_bits) - left,
                   .height = AV_CEIL_RSHIFT(part.y + part.height, y_bits) - top,
                   .step = layout->step,
                   .bytes = layout->depth + layout->shift > 8 ? 2 : 1,
                   .shift = layout->shift + layout->depth - 8};
}

bool ss_frame_image(Converter *converter, const AVFrame *frame, shotseg_rectangle crop, const shotseg_video *video,
                    Image *image, shotseg_error *error) {
    const int width = frame->width - (int)(frame->crop_left + frame->crop_right);
    const int height = frame->height - (int)(frame->crop_top + frame->crop_bottom);
    if (width > SHOTSEG_MAX_SIDE || height > SHOTSEG_MAX_SIDE)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "pictures of %dx%d are past the limit of %d a side", width, height,
                       SHOTSEG_MAX_SIDE);
    shotseg_rectangle part = ss_stored_part(crop, video, width, height);
    if (part.width <= 0 || part.height <= 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the crop lies outside the %dx%d picture", width, height);
    /* A crop is for the size that the video states; pictures may change their size later on. */
    const bool stated_size = !video || (video->width == width && video->height == height);
    if (stated_size && 2 * (int64_t)part.width * part.height < (int64_t)crop.width * crop.height)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the crop lies mostly outside the %dx%d picture", width, height);
    part.x += (int)frame->crop_left;
    part.y += (int)frame->crop_top;

    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(
        frame->hw_frames_ctx ? ((const AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format : frame->format);
    if (!readable(format)) {
        frame = frame->hw_frames_ctx ? NULL : convert(converter, frame);
        if (!frame)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "cannot convert its %s pixels", format->name);
        format = av_pix_fmt_desc_get(frame->format);
    }
    const bool gray = format->nb_components < 3;
    *image = (Image){.full_range = frame->color_range == AVCOL_RANGE_JPEG || strncmp(format->name, "yuvj", 4) == 0 ||
                                   (gray && frame->color_range != AVCOL_RANGE_MPEG),
                     .rgb = format->flags & AV_PIX_FMT_FLAG_RGB};
    for (int i = 0; i < (gray ? 1 : 3); i++)
        image->planes[i] = plane_of(frame, format, i, part);
    return true;
}

void ss_converter_free(Converter *converter) {
    sws_freeContext(converter->scaler);
    av_frame_free(&converter->converted);
    converter->scaler = NULL;
}
