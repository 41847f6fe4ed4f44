/* From a decoded frame to the picture that a player shows. */
#include "decode/picture/display.h"
#include "base/error.h"
#include "base/list.h"
#include "decode/picture/tone_map.h"
#include "decode/source/input.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#ifdef AV_FRAME_FLAG_INTERLACED
#define FRAME_FLAG(frame, flag, field) ((frame)->flags & (flag))
#else
#define FRAME_FLAG(frame, flag, field) ((frame)->field)
#endif

bool ss_frame_interlaced(const AVFrame *frame) {
    return FRAME_FLAG(frame, AV_FRAME_FLAG_INTERLACED, interlaced_frame);
}

bool ss_frame_top_field_first(const AVFrame *frame) {
    return FRAME_FLAG(frame, AV_FRAME_FLAG_TOP_FIELD_FIRST, top_field_first);
}

double ss_frame_pixel_aspect(const AVFrame *frame, const shotseg_video *video) {
    if (frame->sample_aspect_ratio.num > 0 && frame->sample_aspect_ratio.den > 0)
        return av_q2d(frame->sample_aspect_ratio);
    const bool resized = video->width && (frame->width != video->width || frame->height != video->height);
    return !resized && video->pixel_aspect.den ? (double)video->pixel_aspect.num / video->pixel_aspect.den : 1;
}

/* A photograph's orientation comes with its frame, a video's with its container. */
shotseg_video ss_frame_orientation(const AVFrame *frame, const shotseg_video *video) {
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    shotseg_video turned = *video;
    if (side && !video->rotation && !video->mirrored)
        ss_read_display_matrix((const int32_t *)side->data, &turned);
    return turned;
}

/* Vector code is several times quicker and a level or two less exact, but leaves out the end of a row that is no whole
 * number of vectors. It is taken for previews: pictures whose size is limited. */
static int scaler_flags(const Bitmap *to, bool preview) {
    if (preview && to->channels == 3 && to->width % 16 == 0)
        return SWS_BICUBIC;
    return SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
}

/* Of an interlaced frame, only the earlier field is taken. */
static bool scale(Display *display, const AVFrame *frame, enum AVPixelFormat format, bool preview, const Bitmap *to) {
    const bool one_field = ss_frame_interlaced(frame) && frame->height >= 8;
    const AVFrame from = one_field ? ss_frame_field(frame, !ss_frame_top_field_first(frame)) : *frame;
    AVFrame rgb = ss_bitmap_frame(to);
    rgb.format = format;
    return ss_scale(&display->scaler, &from, &rgb, scaler_flags(to, preview)) > 0;
}

static bool paint(Display *display, const AVFrame *frame, bool preview, const Bitmap *picture) {
    if (!ss_needs_tone_map(frame))
        return scale(display, frame, AV_PIX_FMT_RGB24, preview, picture);
    Bitmap deep;
    if (!ss_bitmap_new(&deep, picture->width, picture->height, 3 * sizeof(uint16_t), NULL))
        return false;
    bool done = scale(display, frame, AV_PIX_FMT_RGB48, false, &deep);
    if (done)
        done = ss_tone_map(&display->tones, frame, (const uint16_t *)deep.pixels, picture->pixels,
                           (size_t)deep.width * deep.height);
    ss_bitmap_free(&deep);
    return done;
}

static bool turn(Bitmap *picture, int degrees, bool mirrored) {
    const int width = picture->width, height = picture->height;
    Bitmap turned;
    if (!ss_bitmap_new(&turned, degrees % 180 ? height : width, degrees % 180 ? width : height, 3, NULL))
        return false;
    for (int y = 0; y < turned.height; y++)
        for (int x = 0; x < turned.width; x++) {
            const int column = degrees % 180 ? y : x, row = degrees % 180 ? x : y;
            const int from_x = (degrees >= 180) != mirrored ? width - 1 - column : column;
            const int from_y = degrees == 90 || degrees == 180 ? height - 1 - row : row;
            memcpy(turned.pixels + 3 * ((size_t)y * turned.width + x),
                   picture->pixels + 3 * ((size_t)from_y * width + from_x), 3);
        }
    ss_bitmap_free(picture);
    *picture = turned;
    return true;
}

static double share_that_fits(double length, int limit) {
    return fmin(1, (limit > 0 ? limit : SHOTSEG_MAX_SIDE) / length);
}

bool ss_display_frame(Display *display, const AVFrame *frame, const shotseg_video *video, int max_width, int max_height,
                      Bitmap *picture, shotseg_error *error) {
    const shotseg_video shown = ss_frame_orientation(frame, video);
    const bool sideways = shown.rotation % 180;
    const double width = frame->width * ss_frame_pixel_aspect(frame, video), height = frame->height;
    const double share = fmin(share_that_fits(width, sideways ? max_height : max_width),
                              share_that_fits(height, sideways ? max_width : max_height));
    if (!ss_bitmap_new(picture, (int)fmax(1, round(width * share)), (int)fmax(1, round(height * share)), 3, error))
        return false;
    bool done = paint(display, frame, max_width || max_height, picture);
    if (done && (shown.rotation || shown.mirrored))
        done = turn(picture, shown.rotation, shown.mirrored);
    if (done)
        return true;
    ss_bitmap_free(picture);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot convert a %s picture of %dx%d", video->path,
                   av_get_pix_fmt_name(frame->format), frame->width, frame->height);
}

void ss_display_free(Display *display) {
    ss_scaler_free(&display->scaler);
    free(display->tones);
    *display = (Display){0};
}
