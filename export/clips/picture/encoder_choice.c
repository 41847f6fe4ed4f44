#include "export/clips/picture/encoder_choice.h"

#include "base/error.h"
#include "export/clips/file/muxer.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

/* OpenH264 refuses pictures outside these sizes. */
enum { OPENH264_LEAST_SIDE = 16, OPENH264_MOST_PIXELS = 4096 * 2304 };

/* In the order of preference. */
static const char *const CANDIDATES[] = {"libx264", "libopenh264", "libx265", "mpeg2video",
                                         "mpeg4",   "prores_ks",   "ffv1",    "png"};

/* The encoders that keep the two fields of an interlaced picture apart, or code it without loss. */
static const char CODE_FIELDS[] = "libx264,libx264rgb,mpeg2video,mpeg4,prores,prores_aw,prores_ks,dnxhd,dvvideo,ffv1,"
                                  "huffyuv,ffvhuff,utvideo,rawvideo,v210,h264_nvenc,h264_qsv,mpeg2_qsv";

static const enum AVPixelFormat *formats_of(const AVCodec *codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const void *formats = NULL;
    avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
    return formats;
#else
    return codec->pix_fmts;
#endif
}

/* Players take H.264 only as 8-bit 4:2:0. Pictures that need more than that might as well keep all their colour. */
static enum AVPixelFormat usual_format(const AVFrame *model, PictureTraits traits) {
    const bool hdr = model->color_trc == AVCOL_TRC_SMPTE2084 || model->color_trc == AVCOL_TRC_ARIB_STD_B67;
    const int colour_samples = ss_format_colour_samples(model->format);
    if (traits.transparent)
        return model->format;
    if (traits.depth <= 8)
        return hdr ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
    if (colour_samples == 16)
        return AV_PIX_FMT_YUV444P10;
    return colour_samples == 8 ? AV_PIX_FMT_YUV422P10 : AV_PIX_FMT_YUV420P10;
}

/* FFmpeg's own ranking gives up alpha sooner than anything else, so formats without it are not offered. */
static enum AVPixelFormat nearest_format(const AVCodec *codec, enum AVPixelFormat wanted, bool transparent) {
    const enum AVPixelFormat *formats = formats_of(codec);
    if (!formats)
        return wanted;
    for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++)
        if (*format == wanted && wanted != AV_PIX_FMT_PAL8) /* swscale cannot make a palette for a resized picture */
            return wanted;
    enum AVPixelFormat with_alpha[AV_PIX_FMT_NB + 1];
    size_t count = 0;
    for (const enum AVPixelFormat *format = formats; transparent && *format != AV_PIX_FMT_NONE; format++)
        if (ss_format_has_alpha(*format) && *format != AV_PIX_FMT_PAL8 && count < AV_PIX_FMT_NB)
            with_alpha[count++] = *format;
    with_alpha[count] = AV_PIX_FMT_NONE;
    return avcodec_find_best_pix_fmt_of_list(count ? with_alpha : formats, wanted, count > 0, NULL);
}

bool ss_encoder_writes_captions(const AVCodec *codec) {
    return codec->priv_class && av_opt_find((void *)&codec->priv_class, "a53cc", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);
}

static EncoderChoice choice_of(const AVCodec *codec, enum AVPixelFormat wanted, PictureTraits traits) {
    EncoderChoice choice = {codec, nearest_format(codec, wanted, traits.transparent)};
    const bool holds_captions = ss_codec_has_sei(codec) || ss_encoder_writes_captions(codec);
    choice.kept = (PictureTraits){.transparent = traits.transparent && ss_format_has_alpha(choice.format),
                                  .interlaced = traits.interlaced && av_match_name(codec->name, CODE_FIELDS),
                                  .captioned = traits.captioned && holds_captions,
                                  .depth = SS_MIN(traits.depth, ss_format_depth(choice.format))};
    return choice;
}

/* Where no encoder keeps everything, the loss that would show most weighs most. Bits past ten earn nothing: only
 * lossless encoders hold them, and their files are huge. */
static int merit(PictureTraits kept) {
    return 8 * kept.transparent + 4 * kept.interlaced + 2 * (kept.depth > 8) + kept.captioned;
}

static const AVCodec *find_candidate(const char *name, Container container) {
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec || avformat_query_codec(ss_container_format(container), codec->id, FF_COMPLIANCE_NORMAL) != 1)
        return NULL;
    return codec;
}

static bool takes_size(const AVCodec *codec, const AVFrame *model) {
    if (strcmp(codec->name, "libopenh264") != 0)
        return true;
    return SS_MIN(model->width, model->height) >= OPENH264_LEAST_SIDE &&
           (int64_t)model->width * model->height <= OPENH264_MOST_PIXELS;
}

static enum AVPixelFormat wanted_format(const SplitSettings *settings, const AVFrame *model, PictureTraits traits) {
    if (settings->pixel_format)
        return av_get_pix_fmt(settings->pixel_format);
    return settings->encoder ? model->format : usual_format(model, traits);
}

static bool takes_format(const AVCodec *codec, const char *name) {
    if (!name)
        return true;
    const enum AVPixelFormat format = av_get_pix_fmt(name);
    return format != AV_PIX_FMT_NONE && sws_isSupportedOutput(format) && nearest_format(codec, format, false) == format;
}

static EncoderChoice best_candidate(const SplitSettings *settings, const AVFrame *model, PictureTraits traits) {
    EncoderChoice best = {0};
    for (size_t i = 0; i < SS_COUNT(CANDIDATES); i++) {
        const AVCodec *codec = find_candidate(CANDIDATES[i], settings->container);
        if (!codec || !takes_size(codec, model) || !takes_format(codec, settings->pixel_format))
            continue;
        const EncoderChoice choice = choice_of(codec, wanted_format(settings, model, traits), traits);
        if (!best.codec || merit(choice.kept) > merit(best.kept))
            best = choice;
    }
    return best;
}

EncoderChoice ss_choose_encoder(const SplitSettings *settings, const AVFrame *model, PictureTraits traits) {
    if (settings->pixel_format && !ss_format_has_alpha(av_get_pix_fmt(settings->pixel_format)))
        traits.transparent = false;
    if (settings->encoder)
        return choice_of(ss_find_video_encoder(settings, NULL), wanted_format(settings, model, traits), traits);
    const EncoderChoice best = best_candidate(settings, model, traits);
    if (best.kept.transparent == traits.transparent)
        return best;
    /* Clips that lose the transparency anyway get the usual pixel format. */
    traits.transparent = false;
    return best_candidate(settings, model, traits);
}

static const AVCodec *find_named_encoder(const SplitSettings *settings, shotseg_error *error) {
    const AVCodec *codec = avcodec_find_encoder_by_name(settings->encoder);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO) {
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                     "this FFmpeg has no video encoder '%s'; choose another with --encoder, or use --copy",
                     settings->encoder);
        return NULL;
    }
    if (!takes_format(codec, settings->pixel_format)) {
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT, "the encoder %s does not take the pixel format '%s'", codec->name,
                     settings->pixel_format);
        return NULL;
    }
    return codec;
}

const AVCodec *ss_find_video_encoder(const SplitSettings *settings, shotseg_error *error) {
    if (settings->encoder)
        return find_named_encoder(settings, error);
    for (size_t i = 0; i < SS_COUNT(CANDIDATES); i++) {
        const AVCodec *codec = find_candidate(CANDIDATES[i], settings->container);
        if (codec && takes_format(codec, settings->pixel_format))
            return codec;
    }
    if (settings->pixel_format)
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT, "no usual encoder for %s takes the pixel format '%s'",
                     ss_container_name(settings->container), settings->pixel_format);
    else
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                     "this FFmpeg has none of the usual video encoders; name one with --encoder, or use --copy");
    return NULL;
}
