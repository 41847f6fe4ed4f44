#include "export/clips/picture/picture_track.h"

#include "base/cpus.h"
#include "decode/picture/display.h"
#include "export/clips/file/side_data.h"
#include "export/clips/picture/encoder_choice.h"

#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

enum { PLAIN_QUANTISER = 2, LARGEST_MPEG4_TERM = 65535 };

/* Subsampled colour needs even sides, so an odd last row or column is dropped. */
static int whole_blocks(int length, int log2_block) {
    return SS_MAX(length >> log2_block, 1) << log2_block;
}

static void describe_size(AVCodecContext *codec, Split *split, const AVFrame *model) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(codec->pix_fmt);
    const bool fields = ss_frame_interlaced(model) && model->height >= 8 && codec->codec_id != AV_CODEC_ID_MJPEG;
    codec->width = whole_blocks(model->width, format->log2_chroma_w);
    codec->height = whole_blocks(model->height, format->log2_chroma_h + fields);
    if (codec->width < model->width || codec->height < model->height)
        ss_split_warn(split, "pictures of %dx%d are cut to %dx%d, as subsampled colour needs", model->width,
                      model->height, codec->width, codec->height);
    codec->sample_aspect_ratio = av_d2q(ss_frame_pixel_aspect(model, &split->result->video), LARGEST_MPEG4_TERM);
    if (fields) {
        codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
        codec->field_order = ss_frame_top_field_first(model) ? AV_FIELD_TT : AV_FIELD_BB;
    }
}

static void describe_colours(AVCodecContext *codec, const AVFrame *model) {
    codec->color_primaries = model->color_primaries;
    codec->color_trc = model->color_trc;
    codec->colorspace = ss_format_is_rgb(codec->pix_fmt)  ? AVCOL_SPC_RGB
                        : ss_format_is_rgb(model->format) ? AVCOL_SPC_BT709
                                                          : model->colorspace;
    const bool full = ss_format_is_rgb(codec->pix_fmt) || codec->codec_id == AV_CODEC_ID_MJPEG ||
                      g_str_has_prefix(av_get_pix_fmt_name(codec->pix_fmt), "yuvj") ||
                      (codec->pix_fmt == model->format && ss_frame_full_range(model));
    codec->color_range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

static void describe_rate(AVCodecContext *codec, shotseg_ratio rate) {
    av_reduce(&codec->framerate.num, &codec->framerate.den, rate.num, rate.den, LARGEST_MPEG4_TERM);
    codec->time_base = av_inv_q(codec->framerate);
    if (codec->codec_id == AV_CODEC_ID_MPEG1VIDEO || codec->codec_id == AV_CODEC_ID_MPEG2VIDEO)
        codec->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; /* at any rate: the container holds the times */
}

static int set_quality(AVCodecContext *codec, const SplitSettings *settings) {
    codec->thread_count = SS_MIN(settings->threads ? settings->threads : ss_usable_cpus(), 16);
    codec->bit_rate = 0;
    if (strcmp(codec->codec->name, "libopenh264") == 0) {
        /* It knows only bit rates, so its quantiser is pinned instead. */
        codec->qmin = codec->qmax = SS_MIN(settings->crf + 2, 51);
    } else if (av_opt_set_int(codec, "crf", settings->crf, AV_OPT_SEARCH_CHILDREN) == AVERROR_OPTION_NOT_FOUND) {
        codec->flags |= AV_CODEC_FLAG_QSCALE;
        codec->global_quality = PLAIN_QUANTISER * FF_QP2LAMBDA;
    }
    const char *preset =
        settings->preset || !g_str_has_prefix(codec->codec->name, "libx26") ? settings->preset : "veryfast";
    return preset ? av_opt_set(codec, "preset", preset, AV_OPT_SEARCH_CHILDREN) : 0;
}

/* Televisions read HDR10's levels from the stream, and not from the container. */
static void set_own_parameters(AVCodecContext *codec, const AVStream *source, const AVFrame *model, bool as_shown) {
    const bool x265 = codec->codec_id == AV_CODEC_ID_HEVC;
    g_autofree char *levels = as_shown ? g_strdup("") : ss_hdr_parameters(source, model, x265);
    g_autofree char *all = g_strconcat(x265 ? ":log-level=none" : "", levels, NULL);
    if (*all)
        av_opt_set(codec, x265 ? "x265-params" : "x264-params", all + 1, AV_OPT_SEARCH_CHILDREN);
}

int ss_picture_track_open(PictureTrack *track, AVFormatContext *muxer, Split *split, const AVStream *source,
                          const AVFrame *model) {
    const shotseg_video *video = &split->result->video;
    *track = (PictureTrack){.model = model, .video = video};
    Encoder *encoder = &track->encoder;
    PictureTraits traits = {.interlaced = ss_frame_interlaced(model)};
    ss_add_picture_traits(&traits, model);
    const EncoderChoice choice = ss_choose_encoder(split->settings, model, traits);
    if (!choice.codec)
        return AVERROR_ENCODER_NOT_FOUND;
    if (!ss_encoder_allocate(encoder, choice.codec))
        return AVERROR(ENOMEM);
    encoder->times = g_array_new(FALSE, FALSE, sizeof(int64_t));
    encoder->tick = (AVRational){video->time_base.num, video->time_base.den};
    AVCodecContext *codec = encoder->codec;
    codec->pix_fmt = choice.format;
    describe_size(codec, split, model);
    describe_colours(codec, model);
    describe_rate(codec, split->clock.rate);
    set_own_parameters(codec, source, model, split->as_shown);
    int status = set_quality(codec, split->settings);
    if (status < 0 || (status = ss_encoder_open(encoder, muxer, source)) < 0)
        return status;
    encoder->stream->avg_frame_rate = codec->framerate;
    return split->as_shown || ss_copy_records(encoder->stream, source, model, split) ? 0 : AVERROR(ENOMEM);
}

/* The fields of an interlaced picture are of different moments, so their colours must not be mixed. */
static int scale(Scaler *scaler, const AVFrame *from, const AVFrame *to) {
    enum { FLAGS = SWS_BICUBIC | SWS_ACCURATE_RND };
    if (!ss_frame_interlaced(from) || 2 * ss_frame_field(from, 0).height != from->height ||
        2 * ss_frame_field(to, 0).height != to->height)
        return ss_scale(scaler, from, to, FLAGS);
    int status = 0;
    for (int field = 0; field < 2 && status >= 0; field++) {
        const AVFrame source = ss_frame_field(from, field), target = ss_frame_field(to, field);
        status = ss_scale(scaler, &source, &target, FLAGS);
    }
    return status;
}

/* A picture that is `wider` times as wide for its height as the frame gets black bars. */
static int scale_between_bars(Scaler *scaler, const AVFrame *from, const AVFrame *to, double wider) {
    AVFrame *small = av_frame_alloc(), *window = av_frame_clone(to);
    int status = AVERROR(ENOMEM);
    if (small && window) {
        window->crop_left = window->crop_right = (size_t)(to->width * (1 - fmin(wider, 1)) / 2) & ~3U;
        window->crop_top = window->crop_bottom = (size_t)(to->height * (1 - fmin(1 / wider, 1)) / 2) & ~3U;
        av_frame_apply_cropping(window, AV_FRAME_CROP_UNALIGNED);
        small->width = window->width;
        small->height = window->height;
        small->format = to->format;
        small->color_range = to->color_range;
        small->colorspace = ss_frame_matrix(to);
        av_image_fill_black((uint8_t **)to->data,
                            (ptrdiff_t[4]){to->linesize[0], to->linesize[1], to->linesize[2], to->linesize[3]},
                            to->format, to->color_range, to->width, to->height);
        if ((status = av_frame_get_buffer(small, 0)) >= 0 && (status = scale(scaler, from, small)) >= 0)
            status = av_frame_copy(window, small);
    }
    av_frame_free(&small);
    av_frame_free(&window);
    return status;
}

static double shape_of(const AVFrame *picture, const shotseg_video *video) {
    return picture->width * ss_frame_pixel_aspect(picture, video) / picture->height;
}

/* Brings a picture to the clip's size, format and colours, which a video may leave at any frame. */
static int conform(PictureTrack *track, const AVFrame *picture) {
    const AVCodecContext *codec = track->encoder.codec;
    const bool resized = picture->width != track->model->width || picture->height != track->model->height;
    AVFrame from = *picture, *frame = track->encoder.frame;
    from.width = resized ? from.width : SS_MIN(from.width, codec->width);
    from.height = resized ? from.height : SS_MIN(from.height, codec->height);
    const bool same_colours =
        ss_format_is_rgb(codec->pix_fmt) || (picture->colorspace == codec->colorspace &&
                                             ss_frame_full_range(picture) == (codec->color_range == AVCOL_RANGE_JPEG));
    const bool fits =
        from.width == codec->width && from.height == codec->height && from.format == codec->pix_fmt && same_colours;
    av_frame_unref(frame);
    int status = fits ? av_frame_ref(frame, picture) : av_frame_copy_props(frame, picture);
    frame->width = codec->width;
    frame->height = codec->height;
    frame->format = codec->pix_fmt;
    frame->color_range = codec->color_range;
    frame->colorspace = codec->colorspace;
    frame->sample_aspect_ratio = codec->sample_aspect_ratio;
    if (fits || status < 0 || (status = av_frame_get_buffer(frame, 0)) < 0)
        return status;
    const double wider = resized ? shape_of(picture, track->video) / shape_of(track->model, track->video) : 1;
    return fabs(wider - 1) < 0.03 ? scale(&track->scaler, &from, frame)
                                  : scale_between_bars(&track->scaler, &from, frame, wider);
}

/* A picture waits in `frame` for the next one's time, so that its duration is known when its packet comes. */
int ss_picture_track_add(PictureTrack *track, AVFormatContext *muxer, const AVFrame *picture, int64_t pts) {
    Encoder *encoder = &track->encoder;
    g_array_append_val(encoder->times, pts);
    int status = encoder->times->len > 1 ? ss_encode(encoder, muxer, encoder->frame) : 0;
    if (status < 0 || !picture)
        return status < 0 ? status : ss_encode(encoder, muxer, NULL);
    status = conform(track, picture);
    encoder->frame->pts = encoder->times->len - 1;
    encoder->frame->pict_type = AV_PICTURE_TYPE_NONE;
    encoder->frame->quality = encoder->codec->global_quality;
    return status;
}

void ss_picture_track_close(PictureTrack *track) {
    ss_encoder_close(&track->encoder);
    ss_scaler_free(&track->scaler);
}
