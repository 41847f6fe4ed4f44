#include "export/clips/picture/encoder_choice.h"

#include "base/error.h"
#include "export/clips/file/muxer.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>

/* OpenH264 refuses pictures outside these sizes. */
enum { OPENH264_LEAST_SIDE = 16, OPENH264_MOST_PIXELS = 4096 * 2304 };

/* In the order of preference. */
static const char *const CANDIDATES[] = {"libx264", "libopenh264", "libx265", "mpeg2video",
                                         "mpeg4",   "prores_ks",   "ffv1",    "png"};

/* These would code the two fields as one picture, and their streams say that it is progressive. */
static const char WITHOUT_FIELDS[] = "libopenh264,libx265,mjpeg,png,mpeg1video";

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
    const bool has_sei = codec->id == AV_CODEC_ID_H264 || codec->id == AV_CODEC_ID_HEVC;
    choice.kept = (PictureTraits){.transparent = traits.transparent && ss_format_has_alpha(choice.format),
                                  .interlaced = traits.interlaced && !av_match_name(codec->name, WITHOUT_FIELDS),
                                  .captioned = traits.captioned && (has_sei || ss_encoder_writes_captions(codec)),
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

EncoderChoice ss_choose_encoder(const SplitSettings *settings, const AVFrame *model, PictureTraits traits) {
    EncoderChoice best = {0};
    if (settings->encoder) {
        const AVCodec *named = ss_find_video_encoder(settings, NULL);
        return named ? choice_of(named, model->format, traits) : best;
    }
    for (size_t i = 0; i < SS_COUNT(CANDIDATES); i++) {
        const AVCodec *codec = find_candidate(CANDIDATES[i], settings->container);
        if (!codec || !takes_size(codec, model))
            continue;
        const EncoderChoice choice = choice_of(codec, usual_format(model, traits), traits);
        if (!best.codec || merit(choice.kept) > merit(best.kept))
            best = choice;
    }
    /* H.264 that loses the transparency anyway should at least play everywhere. */
    if (best.codec && traits.transparent && !best.kept.transparent) {
        traits.transparent = false;
        best = choice_of(best.codec, usual_format(model, traits), traits);
    }
    return best;
}

const AVCodec *ss_find_video_encoder(const SplitSettings *settings, shotseg_error *error) {
    if (settings->encoder) {
        const AVCodec *named = avcodec_find_encoder_by_name(settings->encoder);
        if (named && named->type == AVMEDIA_TYPE_VIDEO)
            return named;
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                     "this FFmpeg has no video encoder '%s'; choose another with --encoder, or use --copy",
                     settings->encoder);
        return NULL;
    }
    for (size_t i = 0; i < SS_COUNT(CANDIDATES); i++) {
        const AVCodec *codec = find_candidate(CANDIDATES[i], settings->container);
        if (codec)
            return codec;
    }
    ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                 "this FFmpeg has none of the usual video encoders; name one with --encoder, or use --copy");
    return NULL;
}
