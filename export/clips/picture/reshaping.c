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

/* The edge of a bar is found in a small picture, and encoding smears it. So much more is cut away: a share of the
 * picture, and pixels. */
static const double BAR_SLACK_SHARE = 0.003, BAR_SLACK_PIXELS = 2;

/* A part of a picture's width or height, in shares of it. */
typedef struct {
    double start, length;
} SidePart;

/* A part of a picture, and the size that it is scaled to. */
typedef struct {
    SidePart across, down;
    int width, height;
} Framing;

/* A loaded result may state any box. One that makes no sense stands for the whole. */
static SidePart inside_bars(double start, double length, double pixels) {
    const double slack = BAR_SLACK_SHARE + BAR_SLACK_PIXELS / pixels, half_pixel = 0.5 / pixels;
    const double from = start > half_pixel ? start + slack : 0;
    const double to = start + length < 1 - half_pixel ? start + length - slack : 1;
    return to > from ? (SidePart){from, to - from} : (SidePart){0, 1};
}

static SidePart middle_part(SidePart part, double share) {
    const double length = part.length * fmin(share, 1);
    return (SidePart){part.start + (part.length - length) / 2, length};
}

static int whole_side(double length, bool even) {
    const int unit = even ? 2 : 1;
    return unit * (int)fmax(1, round(length / unit));
}

/* For a picture that a player shows at this size. */
static Framing frame_picture(const ShapeRequest *request, double width, double height) {
    const ClipShape *shape = request->shape;
    Framing framing = {{0, 1}, {0, 1}, shape->size.width, shape->size.height};
    if (shape->crop_to_content && request->content) {
        framing.across = inside_bars(request->content->x, request->content->width, width);
        framing.down = inside_bars(request->content->y, request->content->height, height);
    }
    const double aspect = width * framing.across.length / (height * framing.down.length);
    double wanted = aspect;
    if (shape->size.height)
        wanted = (double)shape->size.width / shape->size.height;
    else if (shape->aspect.num)
        wanted = ss_ratio_value(shape->aspect);
    framing.across = middle_part(framing.across, wanted / aspect);
    framing.down = middle_part(framing.down, aspect / wanted);
    if (shape->size.height)
        return framing;
    width *= framing.across.length;
    height *= framing.down.length;
    const int longer = shape->size.longer_side ? shape->size.longer_side : SHOTSEG_MAX_SIDE;
    const int shorter = shape->size.shorter_side ? shape->size.shorter_side : SHOTSEG_MAX_SIDE;
    const double scale = fmin(1, fmin(longer / fmax(width, height), shorter / fmin(width, height)));
    framing.width = whole_side(width * scale, request->even_sides);
    framing.height = whole_side(height * scale, request->even_sides);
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

/* What is cut from one side: a whole number of colour samples, and at most `most` pixels. */
static size_t margin(int length, double share, size_t most, int log2_block) {
    return SS_MIN((size_t)lround(length * fmax(share, 0)), most) >> log2_block << log2_block;
}

/* Something is always left. */
static void set_margins(SidePart part, int length, int log2_block, size_t *before, size_t *after) {
    *before = margin(length, part.start, length - 1, log2_block);
    *after = margin(length, 1 - part.start - part.length, length - 1 - *before, log2_block);
}

/* A view of the frame. Of an interlaced one, only the earlier field is taken. */
static AVFrame framed_part(const AVFrame *frame, Framing framing) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool one_field = ss_frame_interlaced(frame) && frame->height >= 8;
    AVFrame view = one_field ? ss_frame_field(frame, !ss_frame_top_field_first(frame)) : *frame;
    view.colorspace = ss_frame_matrix(frame);
    set_margins(framing.across, view.width, layout->log2_chroma_w, &view.crop_left, &view.crop_right);
    set_margins(framing.down, view.height, layout->log2_chroma_h, &view.crop_top, &view.crop_bottom);
    av_frame_apply_cropping(&view, AV_FRAME_CROP_UNALIGNED);
    return view;
}

/* The matrix is always stated, because players guess a missing one from the size. */
static const AVFrame *crop_and_scale(Reshaper *reshaper, const ShapeRequest *request, const AVFrame *picture,
                                     Framing framing, shotseg_error *error) {
    av_frame_free(&reshaper->shaped);
    AVFrame *shaped = reshaper->shaped = av_frame_alloc();
    if (!shaped) {
        ss_out_of_memory(error);
        return NULL;
    }
    const AVFrame part = framed_part(picture, framing);
    shaped->format = request->format;
    shaped->width = framing.width;
    shaped->height = framing.height;
    shaped->sample_aspect_ratio = (AVRational){1, 1};
    shaped->color_range = ss_format_is_rgb(shaped->format) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    shaped->colorspace = ss_format_is_rgb(part.format) ? AVCOL_SPC_BT709 : part.colorspace;
    shaped->color_primaries = part.color_primaries;
    shaped->color_trc = part.color_trc;
    if (av_frame_get_buffer(shaped, 0) < 0) {
        ss_out_of_memory(error);
        return NULL;
    }
    /* swscale's quick code for RGB leaves out the end of a row that is no whole number of vectors. */
    const int flags =
        ss_format_is_rgb(shaped->format) ? SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT : SWS_BICUBIC;
    if (ss_scale(&reshaper->scaler, &part, shaped, flags) < 0) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s: cannot scale a picture of %dx%d to %dx%d", request->video->path,
                     picture->width, picture->height, shaped->width, shaped->height);
        return NULL;
    }
    return shaped;
}

/* Most pictures need only one pass of swscale. The others go through RGB first. */
const AVFrame *ss_shape_picture(Reshaper *reshaper, const ShapeRequest *request, const AVFrame *frame,
                                shotseg_error *error) {
    const shotseg_video video = ss_frame_orientation(frame, request->video);
    const double width = frame->width * ss_frame_pixel_aspect(frame, &video), height = frame->height;
    const Framing framing =
        video.rotation % 180 ? frame_picture(request, height, width) : frame_picture(request, width, height);
    if (!video.rotation && !video.mirrored && !ss_needs_tone_map(frame))
        return crop_and_scale(reshaper, request, frame, framing, error);
    const double needed = fmax(framing.width / framing.across.length, framing.height / framing.down.length);
    const AVFrame *shown = show(reshaper, frame, &video, (int)fmin(OVERSIZE * needed, SHOTSEG_MAX_SIDE), error);
    if (!shown)
        return NULL;
    return crop_and_scale(reshaper, request, shown, framing, error);
}

const AVFrame *ss_reshape(Reshaper *reshaper, Split *split, const Clip *clip, const AVFrame *frame,
                          shotseg_error *error) {
    const bool shaped = ss_shape_changes_pictures(&split->settings->shape);
    split->as_shown = shaped || split->proxy_side || ss_frame_linear(frame);
    if (!split->as_shown)
        return frame;
    PictureTraits traits = {.transparent = reshaper->dropped_transparency};
    ss_add_picture_traits(&traits, frame);
    reshaper->dropped_transparency = traits.transparent;
    if (!shaped)
        return show(reshaper, frame, &split->result->video, split->proxy_side, error);
    const char *format = split->settings->pixel_format;
    const ShapeRequest request = {&split->settings->shape, &split->result->video,
                                  split->result->shots.items[clip->shot].content,
                                  format ? av_get_pix_fmt(format) : AV_PIX_FMT_YUV420P, .even_sides = true};
    return ss_shape_picture(reshaper, &request, frame, error);
}

void ss_reshaper_free(Reshaper *reshaper) {
    av_frame_free(&reshaper->shaped);
    ss_scaler_free(&reshaper->scaler);
    ss_bitmap_free(&reshaper->shown);
    ss_display_free(&reshaper->display);
}
