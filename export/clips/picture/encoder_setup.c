#include "export/clips/picture/encoder_setup.h"

#include "base/cpus.h"
#include "decode/picture/display.h"
#include "export/clips/file/side_data.h"

#include <libavutil/avstring.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

enum {
    FIXED_QUANTISER = 2,        /* for encoders without a CRF; FFmpeg's usual choice for high quality */
    LARGEST_MPEG4_TERM = 65535, /* of a rate or a pixel aspect */
    LARGEST_H264_QUANTISER = 51,
    MOST_THREADS = 16,
};

/* Subsampled colour needs even sides, so an odd last row or column is dropped. */
static int whole_blocks(int length, int log2_block) {
    return SS_MAX(length >> log2_block, 1) << log2_block;
}

static void describe_size(AVCodecContext *codec, Split *split, const AVFrame *model, bool interlaced) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(codec->pix_fmt);
    codec->width = whole_blocks(model->width, format->log2_chroma_w);
    codec->height = whole_blocks(model->height, format->log2_chroma_h + interlaced);
    if (codec->width < model->width || codec->height < model->height)
        ss_split_warn(split, "pictures of %dx%d are cut to %dx%d, as subsampled colour needs", model->width,
                      model->height, codec->width, codec->height);
    codec->sample_aspect_ratio = av_d2q(ss_frame_pixel_aspect(model, &split->result->video), LARGEST_MPEG4_TERM);
}

static void describe_fields(AVCodecContext *codec, const AVFrame *model) {
    codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    codec->field_order = ss_frame_top_field_first(model) ? AV_FIELD_TT : AV_FIELD_BB;
}

static void describe_colours(AVCodecContext *codec, const AVFrame *model) {
    const bool rgb = ss_format_is_rgb(codec->pix_fmt), same_format = codec->pix_fmt == model->format;
    codec->color_primaries = model->color_primaries;
    codec->color_trc = model->color_trc;
    if (rgb)
        codec->colorspace = AVCOL_SPC_RGB;
    else if (ss_format_is_rgb(model->format))
        codec->colorspace = AVCOL_SPC_BT709;
    else
        codec->colorspace = model->colorspace;
    if (same_format)
        codec->chroma_sample_location = model->chroma_location;
    const bool always_full =
        rgb || codec->codec_id == AV_CODEC_ID_MJPEG || g_str_has_prefix(av_get_pix_fmt_name(codec->pix_fmt), "yuvj");
    /* These have no way to say that they use the full range, so players would clip it. */
    const bool never_full = av_match_name(avcodec_get_name(codec->codec_id), "mpeg1video,mpeg2video,mpeg4,prores");
    const bool stays_full = same_format && ss_frame_full_range(model) && !never_full;
    codec->color_range = always_full || stays_full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

static void describe_rate(AVCodecContext *codec, shotseg_ratio rate) {
    av_reduce(&codec->framerate.num, &codec->framerate.den, rate.num, rate.den, LARGEST_MPEG4_TERM);
    codec->time_base = av_inv_q(codec->framerate);
    if (codec->codec_id == AV_CODEC_ID_MPEG1VIDEO || codec->codec_id == AV_CODEC_ID_MPEG2VIDEO)
        codec->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; /* at any rate: the container holds the times */
}

static void set_quality(AVCodecContext *codec, int crf) {
    codec->bit_rate = 0;
    if (strcmp(codec->codec->name, "libopenh264") == 0) {
        /* It knows only bit rates, so its quantiser is pinned instead. */
        codec->qmin = codec->qmax = SS_MIN(crf + 2, LARGEST_H264_QUANTISER);
    } else if (av_opt_set_int(codec, "crf", crf, AV_OPT_SEARCH_CHILDREN) == AVERROR_OPTION_NOT_FOUND) {
        codec->flags |= AV_CODEC_FLAG_QSCALE;
        codec->global_quality = FIXED_QUANTISER * FF_QP2LAMBDA;
    }
}

/* A user who names no encoder cannot know whether the chosen one has presets, so then that is no failure. */
static int set_preset(AVCodecContext *codec, const SplitSettings *settings) {
    const char *preset = settings->preset;
    if (!preset && g_str_has_prefix(codec->codec->name, "libx26"))
        preset = "veryfast";
    if (!preset)
        return 0;
    const int status = av_opt_set(codec, "preset", preset, AV_OPT_SEARCH_CHILDREN);
    return status == AVERROR_OPTION_NOT_FOUND && !settings->encoder ? 0 : status;
}

static void append_pair(GString *text, const char *label, AVRational first, AVRational second, int unit) {
    g_string_append_printf(text, "%s(%ld,%ld)", label, lround(av_q2d(first) * unit), lround(av_q2d(second) * unit));
}

/* Each parameter follows a colon. */
static void append_hdr10_levels(GString *text, const AVStream *source, const AVFrame *model, bool x265) {
    enum { CHROMA_UNIT = 50000, LUMINANCE_UNIT = 10000 };
    const AVMasteringDisplayMetadata *display =
        ss_find_side_data(source, model, AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
    if (display && display->has_primaries && display->has_luminance) {
        g_string_append(text, x265 ? ":master-display=" : ":mastering-display=");
        append_pair(text, "G", display->display_primaries[1][0], display->display_primaries[1][1], CHROMA_UNIT);
        append_pair(text, "B", display->display_primaries[2][0], display->display_primaries[2][1], CHROMA_UNIT);
        append_pair(text, "R", display->display_primaries[0][0], display->display_primaries[0][1], CHROMA_UNIT);
        append_pair(text, "WP", display->white_point[0], display->white_point[1], CHROMA_UNIT);
        append_pair(text, "L", display->max_luminance, display->min_luminance, LUMINANCE_UNIT);
    }
    const AVContentLightMetadata *level = ss_find_side_data(source, model, AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
    if (level)
        g_string_append_printf(text, ":%scll=%u,%u", x265 ? "max-" : "", level->MaxCLL, level->MaxFALL);
}

/* Televisions read HDR10's levels from the stream, and not from the container. */
static void set_x26x_parameters(AVCodecContext *codec, const Split *split, const AVStream *source,
                                const AVFrame *model) {
    const bool x265 = codec->codec_id == AV_CODEC_ID_HEVC;
    g_autoptr(GString) parameters = g_string_new(x265 ? ":log-level=none" : "");
    if (!split->as_shown)
        append_hdr10_levels(parameters, source, model, x265);
    if (parameters->len)
        av_opt_set(codec, x265 ? "x265-params" : "x264-params", parameters->str + 1, AV_OPT_SEARCH_CHILDREN);
}

int ss_set_up_encoder(AVCodecContext *codec, EncoderChoice choice, Split *split, const AVStream *source,
                      const AVFrame *model, shotseg_ratio rate) {
    const SplitSettings *settings = split->settings;
    codec->pix_fmt = choice.format;
    codec->thread_count = SS_MIN(settings->threads ? settings->threads : ss_usable_cpus(), MOST_THREADS);
    describe_size(codec, split, model, choice.kept.interlaced);
    if (choice.kept.interlaced)
        describe_fields(codec, model);
    describe_colours(codec, model);
    describe_rate(codec, rate);
    /* An MP4 track lasts the sum of its steps in decoding time. With frames out of order, that is the clip's length
     * only if all steps are equal. */
    if (split->result->video.variable_rate && !settings->shape.fps.num)
        codec->max_b_frames = 0;
    set_quality(codec, settings->crf);
    set_x26x_parameters(codec, split, source, model);
    if (ss_encoder_writes_captions(choice.codec))
        av_opt_set_int(codec, "a53cc", 1, AV_OPT_SEARCH_CHILDREN);
    return set_preset(codec, settings);
}
