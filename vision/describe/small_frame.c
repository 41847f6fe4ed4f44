#include "vision/describe/small_frame.h"

#include "base/error.h"
#include "decode/picture/image.h"
#include "decode/picture/tone_map.h"
#include "omp/reduce.h"
#include "vision/pictures.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

enum {
    LEAST_SIDE = 64, /* so that the chroma is no smaller than ss_reduce allows */
    WIDTH_STEP = 16, /* of the widths that swscale converts quickest */
    READ_PAST = 64,  /* bytes that swscale may touch past the end */
};

typedef struct {
    PictureSize size;
    enum AVColorSpace matrix;
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    int rotation;
    bool mirrored;
    _Alignas(16) uint8_t pixels[];
} SmallFrame;

static int small_side(double length, int step) {
    return SS_CLAMP(step * (int)lround(length / step), LEAST_SIDE, SMALL_PICTURE_SIDE);
}

static PictureSize small_size(double width, double height) {
    const double share = fmin(1, SMALL_PICTURE_SIDE / fmax(width, height));
    const int across = small_side(width * share, WIDTH_STEP), down = small_side(height * share, 2);
    return (PictureSize){across, down, across / 2, down / 2};
}

static AVBufferRef *reduce_image(const Image *image, const AVFrame *frame, const shotseg_video *video) {
    const Plane *luma = &image->planes[0];
    const PictureSize size = small_size(luma->width * ss_frame_pixel_aspect(frame, video), luma->height);
    AVBufferRef *buffer = av_buffer_alloc(sizeof(SmallFrame) + ss_picture_bytes(size) + READ_PAST);
    if (!buffer)
        return NULL;
    const bool from_rgb = av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
    const shotseg_video turned = ss_frame_orientation(frame, video);
    SmallFrame *small = (SmallFrame *)buffer->data;
    *small = (SmallFrame){size,
                          from_rgb ? AVCOL_SPC_SMPTE170M : ss_frame_matrix(frame),
                          frame->color_primaries,
                          ss_frame_linear(frame) ? AVCOL_TRC_LINEAR : frame->color_trc,
                          turned.rotation,
                          turned.mirrored};
    ss_reduce(image, size, small->pixels);
    return buffer;
}

AVBufferRef *ss_small_frame(const AVFrame *frame, const shotseg_video *video, shotseg_rectangle crop,
                            shotseg_error *error) {
    Converter converter = {0};
    Image image;
    AVBufferRef *small = NULL;
    if (ss_frame_image(&converter, frame, crop, video, &image, error)) {
        small = reduce_image(&image, frame, video);
        if (!small)
            ss_out_of_memory(error);
    } else {
        ss_name_file(error, video->path);
    }
    ss_converter_free(&converter);
    return small;
}

static bool show(Display *display, const SmallFrame *small, const shotseg_video *video, Bitmap *picture,
                 shotseg_error *error) {
    AVFrame view = {.width = small->size.width,
                    .height = small->size.height,
                    .format = AV_PIX_FMT_YUV420P,
                    .sample_aspect_ratio = {1, 1},
                    .color_range = AVCOL_RANGE_MPEG,
                    .color_primaries = small->primaries,
                    .color_trc = small->transfer,
                    .colorspace = small->matrix};
    av_image_fill_arrays(view.data, view.linesize, small->pixels, view.format, view.width, view.height, 1);
    shotseg_video turned = *video;
    turned.rotation = small->rotation;
    turned.mirrored = small->mirrored;
    return ss_display_frame(display, &view, &turned, SMALL_PICTURE_SIDE, SMALL_PICTURE_SIDE, picture, error);
}

bool ss_small_picture(Display *display, const AVBufferRef *small_frame, const shotseg_video *video, shotseg_box part,
                      Bitmap *picture, shotseg_error *error) {
    if (!show(display, (const SmallFrame *)small_frame->data, video, picture, error))
        return false;
    ss_crop_picture(picture, part);
    return true;
}
