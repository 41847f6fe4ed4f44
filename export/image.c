#include "export/image.h"

#include "core/error.h"
#include "export/file.h"

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

enum { VECTOR_OVERRUN = 64, JPEG_QUANTISER = 2 };

bool ss_bitmap_new(Bitmap *bitmap, int width, int height, int channels, shotseg_error *error) {
    *bitmap = (Bitmap){calloc((size_t)width * height * channels + VECTOR_OVERRUN, 1), width, height, channels};
    return bitmap->pixels || ss_out_of_memory(error);
}

void ss_bitmap_free(Bitmap *bitmap) {
    free(bitmap->pixels);
    *bitmap = (Bitmap){0};
}

static enum AVPixelFormat pixel_format(const Bitmap *bitmap) {
    return bitmap->channels == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24;
}

static bool convert(const Bitmap *from, const AVFrame *to) {
    struct SwsContext *scaler = sws_getContext(from->width, from->height, pixel_format(from), to->width, to->height,
                                               to->format, SWS_AREA, NULL, NULL, NULL);
    const bool done =
        scaler && sws_scale(scaler, (const uint8_t *const[4]){from->pixels}, (int[4]){from->width * from->channels}, 0,
                            from->height, to->data, to->linesize) > 0;
    sws_freeContext(scaler);
    return done;
}

bool ss_bitmap_resize(const Bitmap *from, int width, int height, Bitmap *to, shotseg_error *error) {
    if (!ss_bitmap_new(to, width, height, from->channels, error))
        return false;
    const AVFrame view = {.data = {to->pixels},
                          .linesize = {width * to->channels},
                          .width = width,
                          .height = height,
                          .format = pixel_format(to)};
    if (convert(from, &view))
        return true;
    ss_bitmap_free(to);
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "cannot scale a picture to %dx%d", width, height);
}

bool ss_image_format_of_path(const char *path, ImageFormat *format) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    *format = g_str_has_suffix(lower, ".png") ? IMAGE_PNG : IMAGE_JPEG;
    return *format == IMAGE_PNG || g_str_has_suffix(lower, ".jpg") || g_str_has_suffix(lower, ".jpeg");
}

static int encode(AVCodecContext *codec, const Bitmap *bitmap, AVFrame *frame, AVPacket *packet) {
    const bool jpeg = codec->codec_id == AV_CODEC_ID_MJPEG;
    frame->width = codec->width = bitmap->width;
    frame->height = codec->height = bitmap->height;
    frame->format = codec->pix_fmt = jpeg ? AV_PIX_FMT_YUVJ420P : pixel_format(bitmap);
    frame->color_range = codec->color_range = AVCOL_RANGE_JPEG;
    frame->quality = codec->global_quality = JPEG_QUANTISER * FF_QP2LAMBDA;
    codec->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
    codec->time_base = (AVRational){1, 25};
    av_opt_set(codec->priv_data, jpeg ? "huffman" : "pred", jpeg ? "default" : "paeth", 0);
    int status;
    if ((status = avcodec_open2(codec, NULL, NULL)) < 0 || (status = av_frame_get_buffer(frame, 0)) < 0)
        return status;
    if (!convert(bitmap, frame))
        return AVERROR(EINVAL);
    return (status = avcodec_send_frame(codec, frame)) < 0 ? status : avcodec_receive_packet(codec, packet);
}

GBytes *ss_encode_image(const Bitmap *bitmap, ImageFormat format, shotseg_error *error) {
    const AVCodec *kind = avcodec_find_encoder(format == IMAGE_PNG ? AV_CODEC_ID_PNG : AV_CODEC_ID_MJPEG);
    AVCodecContext *codec = avcodec_alloc_context3(kind);
    AVFrame *frame = av_frame_alloc();
    AVPacket *packet = av_packet_alloc();
    int status = kind ? AVERROR(ENOMEM) : AVERROR_ENCODER_NOT_FOUND;
    if (kind && codec && frame && packet)
        status = encode(codec, bitmap, frame, packet);
    GBytes *bytes = status >= 0 && packet ? g_bytes_new(packet->data, (size_t)packet->size) : NULL;
    if (!bytes)
        ss_set_error(error, SHOTSEG_ERROR_OUTPUT, "cannot encode a picture of %dx%d: %s", bitmap->width, bitmap->height,
                     av_err2str(status));
    av_packet_free(&packet);
    av_frame_free(&frame);
    avcodec_free_context(&codec);
    return bytes;
}

bool ss_write_image(const char *path, const Bitmap *bitmap, shotseg_error *error) {
    ImageFormat format;
    if (!ss_image_format_of_path(path, &format))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "%s: a picture's name must end in .png or .jpg", path);
    g_autoptr(GBytes) bytes = ss_encode_image(bitmap, format, error);
    if (!bytes) {
        ss_name_file(error, path);
        return false;
    }
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), file.stream);
    return ss_file_commit(&file, error);
}
