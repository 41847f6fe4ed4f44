#include "export/clips/picture/picture_traits.h"

#include "base/list.h"

#include <glib.h>
#include <libavutil/pixdesc.h>

enum { HALF_FLOAT_ONE = 0x3C00, FLOAT_ONE = 0x3F800000 };

int ss_format_depth(enum AVPixelFormat format) {
    return av_pix_fmt_desc_get(format)->comp[0].depth;
}

bool ss_format_has_alpha(enum AVPixelFormat format) {
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA;
}

bool ss_format_is_rgb(enum AVPixelFormat format) {
    return av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

int ss_format_colour_samples(enum AVPixelFormat format) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(format);
    if (layout->nb_components < 3 && !ss_format_is_rgb(format))
        return 0;
    return 16 >> (layout->log2_chroma_w + layout->log2_chroma_h);
}

static bool uses_transparent_colour(const AVFrame *frame) {
    const uint32_t *palette = (const uint32_t *)frame->data[1];
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *row = frame->data[0] + (ptrdiff_t)y * frame->linesize[0];
        for (int x = 0; x < frame->width; x++)
            if (palette[row[x]] >> 24 < UINT8_MAX)
                return true;
    }
    return false;
}

/* Alpha that was widened from 8 bits by a shift falls a little short of the largest value. */
static uint32_t least_opaque_value(const AVPixFmtDescriptor *layout, int depth) {
    if (layout->flags & AV_PIX_FMT_FLAG_FLOAT)
        return depth == 16 ? HALF_FLOAT_ONE : FLOAT_ONE;
    return depth > 8 ? (uint32_t)UINT8_MAX << (depth - 8) : (1U << depth) - 1;
}

static bool has_transparent_pixel(const AVFrame *frame) {
    if (!ss_format_has_alpha(frame->format))
        return false;
    if (frame->format == AV_PIX_FMT_PAL8)
        return uses_transparent_colour(frame);
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const int alpha = layout->nb_components - 1;
    const uint32_t opaque = least_opaque_value(layout, layout->comp[alpha].depth);
    g_autofree uint32_t *row = g_new(uint32_t, frame->width);
    for (int y = 0; y < frame->height; y++) {
        av_read_image_line2(row, (const uint8_t **)frame->data, frame->linesize, layout, 0, y, alpha, frame->width, 0,
                            sizeof *row);
        for (int x = 0; x < frame->width; x++)
            if (row[x] < opaque)
                return true;
    }
    return false;
}

void ss_add_picture_traits(PictureTraits *traits, const AVFrame *frame) {
    if (!traits->transparent)
        traits->transparent = has_transparent_pixel(frame);
    if (av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC))
        traits->captioned = true;
    traits->depth = SS_MAX(traits->depth, ss_format_depth(frame->format));
}
