#include "decode/picture/scaler.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

enum AVColorSpace ss_frame_matrix(const AVFrame *frame) {
    if (frame->colorspace != AVCOL_SPC_UNSPECIFIED)
        return frame->colorspace;
    return frame->width >= 1280 || frame->height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

bool ss_frame_full_range(const AVFrame *frame) {
    const char *name = av_get_pix_fmt_name(frame->format);
    const bool full_by_custom = av_strstart(name, "gray", NULL) && frame->color_range != AVCOL_RANGE_MPEG;
    return frame->color_range == AVCOL_RANGE_JPEG || av_strstart(name, "yuvj", NULL) || full_by_custom;
}

AVFrame ss_frame_field(const AVFrame *frame, int field) {
    AVFrame view = *frame;
    view.colorspace = ss_frame_matrix(frame);
    view.height = frame->height / (2 << av_pix_fmt_desc_get(frame->format)->log2_chroma_h)
                  << av_pix_fmt_desc_get(frame->format)->log2_chroma_h;
    for (int i = 0; i < av_pix_fmt_count_planes(frame->format); i++) {
        view.data[i] += field * frame->linesize[i];
        view.linesize[i] *= 2;
    }
    return view;
}

static PictureKind kind_of(const AVFrame *frame) {
    return (PictureKind){frame->width, frame->height, frame->format, ss_frame_matrix(frame),
                         ss_frame_full_range(frame)};
}

/* The ranges must be known when swscale picks its method, or it may pick a plain copy. */
static int prepare(Scaler *scaler) {
    const PictureKind from = scaler->from, to = scaler->to;
    const struct {
        const char *name;
        int value;
    } settings[] = {{"srcw", from.width},         {"srch", from.height},
                    {"src_format", from.format},  {"dstw", to.width},
                    {"dsth", to.height},          {"dst_format", to.format},
                    {"dst_range", to.full_range}, {"src_range", from.full_range},
                    {"sws_flags", scaler->flags}};
    scaler->context = sws_alloc_context();
    if (!scaler->context)
        return AVERROR(ENOMEM);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        av_opt_set_int(scaler->context, settings[i].name, settings[i].value, 0);
    const int status = sws_init_context(scaler->context, NULL, NULL);
    const uint64_t no_matrix = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL;
    const int in = av_pix_fmt_desc_get(from.format)->flags & no_matrix ? to.matrix : from.matrix;
    const int out = av_pix_fmt_desc_get(to.format)->flags & no_matrix ? in : to.matrix;
    if (status >= 0)
        sws_setColorspaceDetails(scaler->context, sws_getCoefficients(in), from.full_range, sws_getCoefficients(out),
                                 to.full_range, 0, 1 << 16, 1 << 16);
    return status;
}

int ss_scale(Scaler *scaler, const AVFrame *from, const AVFrame *to, int flags) {
    const Scaler wanted = {NULL, kind_of(from), kind_of(to), flags};
    int status = 0;
    if (!scaler->context || flags != scaler->flags || memcmp(&wanted.from, &scaler->from, sizeof wanted.from) != 0 ||
        memcmp(&wanted.to, &scaler->to, sizeof wanted.to) != 0) {
        ss_scaler_free(scaler);
        *scaler = wanted;
        status = prepare(scaler);
    }
    if (status >= 0)
        return sws_scale(scaler->context, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data,
                         to->linesize);
    ss_scaler_free(scaler);
    return status;
}

void ss_scaler_free(Scaler *scaler) {
    sws_freeContext(scaler->context);
    *scaler = (Scaler){0};
}
