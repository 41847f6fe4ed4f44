#include "export/clips/picture/reshaping.h"

#include "base/error.h"
#include "decode/picture/tone_map.h"
#include "export/clips/picture/picture_traits.h"
#include "result/shots.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

/* A picture that is turned or tone-mapped first is made this much larger than needed, so that scaling it twice does
 * not soften it. */
static const double OVERSIZE = 1.5;

/* The middle of a picture, and the size that it is scaled to. */
typedef struct {
    double width_share, height_share;
    int width, height;
} Framing;

static int even(double length) {
    return 2 * (int)fmax(1, round(length / 2));
}

/* For a picture that a player shows at this size. */
static Framing frame_picture(const ClipShape *shape, double width, double height) {
    double wanted = width / height;
    if (shape->size.height)
        wanted = (double)shape->size.width / shape->size.height;
    else if (shape->aspect.num)
        wanted = ss_ratio_value(shape->aspect);
    Framing framing = {fmin(1, wanted * height / width), fmin(1, width / height / wanted), shape->size.width,
                       shape->size.height};
    if (shape->size.height)
        return framing;
    width *= framing.width_share;
    height *= framing.height_share;
    const int longer = shape->size.longer_side ? shape->size.longer_side : SHOTSEG_MAX_SIDE;
    const int shorter = shape->size.shorter_side ? shape->size.shorter_side : SHOTSEG_MAX_SIDE;
    const double scale = fmin(1, fmin(longer / fmax(width, height), shorter / fmin(width, height)));
    framing.width = even(width * scale);
    framing.height = even(height * scale);
    return framing;
}

static const AVFrame *show(Reshaper *reshaper, const AVFrame *frame, const shotseg_video *video, int longest_side,
                           shotseg_error *error) {
    ss_bitmap_free(&reshaper->shown);
    if (!ss_display_frame(&reshaper->display, frame, video, longest_side, longest_side, &reshaper->shown, error))
        return NULL;
    reshaper->view = ss_bitmap_frame(&reshaper->shown);
    reshaper->view.color_primaries = AVCOL_PRI_BT709;
    reshaper->view.color_trc = AVCOL_TRC_BT709;
    reshaper->view.sample_aspect_ratio = (AVRational){1, 1};
    return &reshaper->view;
}

/* What is cut from each of two sides: a whole number of colour samples, which leaves something. */
static size_t margin(int length, double share, int log2_block) {
    const int pixels = SS_MIN((int)lround(length * (1 - share) / 2), (length - 1) / 2);
    return (size_t)pixels >> log2_block << log2_block;
}

/* A view of the frame. Of an interlaced one, only the earlier field is taken. */
static AVFrame middle_of(const AVFrame *frame, Framing framing) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool one_field = ss_frame_interlaced(frame) && frame->height >= 8;
    AVFrame view = one_field ? ss_frame_field(frame, !ss_frame_top_field_first(frame)) : *frame;
    view.colorspace = ss_frame_matrix(frame);
    view.crop_left = view.crop_right = margin(view.width, framing.width_share, layout->log2_chroma_w);
    view.crop_top = view.crop_bottom = margin(view.height, framing.height_share, layout->log2_chroma_h);
    av_frame_apply_cropping(&view, AV_FRAME_CROP_UNALIGNED);
    return view;
}

/* The matrix is always stated, because players guess a missing one from the size. */
static const AVFrame *crop_and_scale(Reshaper *reshaper, const Split *split, const AVFrame *picture, Framing framing,
                                     shotseg_error *error) {
    av_frame_free(&reshaper->shaped);
    AVFrame *shaped = reshaper->shaped = av_frame_alloc();
    if (!shaped) {
        ss_out_of_memory(error);
        return NULL;
    }
    const char *format = split->settings->pixel_format;
    const AVFrame middle = middle_of(picture, framing);
    shaped->format = format ? av_get_pix_fmt(format) : AV_PIX_FMT_YUV420P;
    shaped->width = framing.width;
    shaped->height = framing.height;
    shaped->sample_aspect_ratio = (AVRational){1, 1};
    shaped->color_range = ss_format_is_rgb(shaped->format) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    shaped->colorspace = ss_format_is_rgb(middle.format) ? AVCOL_SPC_BT709 : middle.colorspace;
    shaped->color_primaries = middle.color_primaries;
    shaped->color_trc = middle.color_trc;
    if (av_frame_get_buffer(shaped, 0) < 0) {
        ss_out_of_memory(error);
        return NULL;
    }
    /* swscale's quick code for RGB leaves out the end of a row that is no whole number of vectors. */
    const int flags = ss_format_is_rgb(shaped->format) ? SWS_BICUBIC | SWS_ACCURATE_RND : SWS_BICUBIC;
    if (ss_scale(&reshaper->scaler, &middle, shaped, flags) < 0) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s: cannot scale a picture of %dx%d to %dx%d",
                     split->result->video.path, picture->width, picture->height, shaped->width, shaped->height);
        return NULL;
    }
    return shaped;
}

/* Most pictures need only one pass of swscale. The others go through RGB first. */
static const AVFrame *shape_picture(Reshaper *reshaper, const Split *split, const AVFrame *frame,
                                    shotseg_error *error) {
    const shotseg_video video = ss_frame_orientation(frame, &split->result->video);
    const double width = frame->width * ss_frame_pixel_aspect(frame, &video), height = frame->height;
    const Framing framing = video.rotation % 180 ? frame_picture(&split->settings->shape, height, width)
                                                 : frame_picture(&split->settings->shape, width, height);
    if (!video.rotation && !video.mirrored && !ss_needs_tone_map(frame))
        return crop_and_scale(reshaper, split, frame, framing, error);
    const double needed = fmax(framing.width / framing.width_share, framing.height / framing.height_share);
    const AVFrame *shown = show(reshaper, frame, &video, (int)fmin(OVERSIZE * needed, SHOTSEG_MAX_SIDE), error);
    if (!shown)
        return NULL;
    return crop_and_scale(reshaper, split, shown, framing, error);
}

const AVFrame *ss_reshape(Reshaper *reshaper, Split *split, const AVFrame *frame, shotseg_error *error) {
    const bool shaped = ss_shape_changes_pictures(&split->settings->shape);
    split->as_shown = shaped || split->proxy_side || ss_frame_linear(frame);
    if (!split->as_shown)
        return frame;
    PictureTraits traits = {.transparent = reshaper->dropped_transparency};
    ss_add_picture_traits(&traits, frame);
    reshaper->dropped_transparency = traits.transparent;
    if (shaped)
        return shape_picture(reshaper, split, frame, error);
    return show(reshaper, frame, &split->result->video, split->proxy_side, error);
}

void ss_reshaper_free(Reshaper *reshaper) {
    av_frame_free(&reshaper->shaped);
    ss_scaler_free(&reshaper->scaler);
    ss_bitmap_free(&reshaper->shown);
    ss_display_free(&reshaper->display);
}
