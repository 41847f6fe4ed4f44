#include "export/clips/picture/fitting.h"

#include "base/list.h"
#include "decode/picture/display.h"
#include "export/clips/picture/picture_traits.h"

#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

/* A picture whose shape is off by less than this share is stretched, which shows less than thin bars would. */
static const double UNNOTICED_STRETCH = 0.03;

enum { SCALER_FLAGS = SWS_BICUBIC | SWS_ACCURATE_RND };

static bool has_whole_fields(const AVFrame *frame) {
    return 2 * ss_frame_field(frame, 0).height == frame->height;
}

/* The fields of an interlaced picture are of different moments, so their colours must not be mixed. */
static int scale(Scaler *scaler, const AVFrame *from, const AVFrame *to) {
    if (!ss_frame_interlaced(from) || !has_whole_fields(from) || !has_whole_fields(to))
        return ss_scale(scaler, from, to, SCALER_FLAGS);
    int status = 0;
    for (int field = 0; field < 2 && status >= 0; field++) {
        const AVFrame source = ss_frame_field(from, field), target = ss_frame_field(to, field);
        status = ss_scale(scaler, &source, &target, SCALER_FLAGS);
    }
    return status;
}

/* swscale may write past the end of a row, so it cannot be given the window itself. */
static int scale_into_window(Scaler *scaler, const AVFrame *from, AVFrame *window, enum AVColorSpace matrix) {
    AVFrame *scaled = av_frame_alloc();
    if (!scaled)
        return AVERROR(ENOMEM);
    scaled->width = window->width;
    scaled->height = window->height;
    scaled->format = window->format;
    scaled->color_range = window->color_range;
    scaled->colorspace = matrix;
    int status = av_frame_get_buffer(scaled, 0);
    if (status >= 0)
        status = scale(scaler, from, scaled);
    if (status >= 0)
        status = av_frame_copy(window, scaled);
    av_frame_free(&scaled);
    return status;
}

/* A multiple of 4, so that it cuts through no colour sample or pair of fields. */
static size_t bar_size(int length, double picture_share) {
    return (size_t)(length * (1 - fmin(picture_share, 1)) / 2) & ~(size_t)3;
}

/* A picture that is `wider` times as wide for its height as the frame gets black bars. */
static int scale_between_bars(Scaler *scaler, const AVFrame *from, const AVFrame *to, double wider) {
    AVFrame *window = av_frame_clone(to);
    if (!window)
        return AVERROR(ENOMEM);
    window->crop_left = window->crop_right = bar_size(to->width, wider);
    window->crop_top = window->crop_bottom = bar_size(to->height, 1 / wider);
    av_frame_apply_cropping(window, AV_FRAME_CROP_UNALIGNED);
    const ptrdiff_t strides[4] = {to->linesize[0], to->linesize[1], to->linesize[2], to->linesize[3]};
    av_image_fill_black((uint8_t **)to->data, strides, to->format, to->color_range, to->width, to->height);
    const int status = scale_into_window(scaler, from, window, ss_frame_matrix(to));
    av_frame_free(&window);
    return status;
}

static double shape_of(const AVFrame *picture, const shotseg_video *video) {
    return picture->width * ss_frame_pixel_aspect(picture, video) / picture->height;
}

static bool fits_already(const AVFrame *picture, const AVCodecContext *codec) {
    if (picture->width != codec->width || picture->height != codec->height || picture->format != codec->pix_fmt)
        return false;
    if (ss_format_is_rgb(codec->pix_fmt))
        return true;
    return picture->colorspace == codec->colorspace &&
           ss_frame_full_range(picture) == (codec->color_range == AVCOL_RANGE_JPEG);
}

int ss_fit_picture(PictureFitter *fitter, const AVFrame *picture, AVFrame *fitted) {
    const AVCodecContext *codec = fitter->codec;
    const bool resized = picture->width != fitter->model->width || picture->height != fitter->model->height;
    AVFrame view = *picture;
    if (!resized) { /* an odd last row or column is cut off, not scaled away */
        view.width = SS_MIN(view.width, codec->width);
        view.height = SS_MIN(view.height, codec->height);
    }
    const bool fits = fits_already(&view, codec);
    av_frame_unref(fitted);
    int status = fits ? av_frame_ref(fitted, picture) : av_frame_copy_props(fitted, picture);
    fitted->width = codec->width;
    fitted->height = codec->height;
    fitted->format = codec->pix_fmt;
    fitted->color_range = codec->color_range;
    fitted->colorspace = codec->colorspace;
    fitted->sample_aspect_ratio = codec->sample_aspect_ratio;
    if (fits || status < 0)
        return status;
    status = av_frame_get_buffer(fitted, 0);
    if (status < 0)
        return status;
    const double wider = resized ? shape_of(picture, fitter->video) / shape_of(fitter->model, fitter->video) : 1;
    if (fabs(wider - 1) < UNNOTICED_STRETCH)
        return scale(&fitter->scaler, &view, fitted);
    return scale_between_bars(&fitter->scaler, &view, fitted, wider);
}
