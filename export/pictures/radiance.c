#include "export/pictures/radiance.h"

#include "base/error.h"
#include "base/output/file.h"

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

bool ss_is_radiance_path(const char *path) {
    return has_extension(path, ".exr") || has_extension(path, ".hdr");
}

/* Writes a Radiance file, which FFmpeg 5.1 cannot. A pixel is three mantissas and the exponent that they share. */
static void write_rgbe(FILE *stream, const float *rgb, int width, int height) {
    fprintf(stream, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, width);
    for (size_t i = 0; i < (size_t)width * height; i++, rgb += 3) {
        int exponent;
        frexpf(fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]), &exponent);
        for (int channel = 0; channel < 3; channel++)
            fputc((int)ldexpf(rgb[channel], 8 - exponent), stream);
        fputc(exponent + 128, stream);
    }
}

static int encode_exr(AVCodecContext *codec, AVFrame *frame, const float *rgb, AVPacket *packet) {
    static const int planes[3] = {2, 0, 1}; /* where GBRP keeps red, green and blue */
    codec->width = frame->width;
    codec->height = frame->height;
    codec->pix_fmt = frame->format = AV_PIX_FMT_GBRPF32;
    codec->time_base = (AVRational){1, 25};
    av_opt_set(codec->priv_data, "compression", "zip16", 0);
    int status = avcodec_open2(codec, NULL, NULL);
    if (status < 0)
        return status;
    status = av_frame_get_buffer(frame, 0);
    if (status < 0)
        return status;
    for (ptrdiff_t y = 0; y < frame->height; y++)
        for (int channel = 0; channel < 3; channel++) {
            const int plane = planes[channel];
            float *row = (float *)(frame->data[plane] + y * frame->linesize[plane]);
            for (int x = 0; x < frame->width; x++)
                row[x] = rgb[3 * (y * frame->width + x) + channel];
        }
    status = avcodec_send_frame(codec, frame);
    if (status < 0)
        return status;
    return avcodec_receive_packet(codec, packet);
}

static int write_exr(FILE *stream, const float *rgb, int width, int height) {
    const AVCodec *encoder = avcodec_find_encoder(AV_CODEC_ID_EXR);
    if (!encoder)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *codec = avcodec_alloc_context3(encoder);
    AVFrame *frame = av_frame_alloc();
    AVPacket *packet = av_packet_alloc();
    int status = AVERROR(ENOMEM);
    if (codec && frame && packet) {
        frame->width = width;
        frame->height = height;
        status = encode_exr(codec, frame, rgb, packet);
        if (status >= 0)
            fwrite(packet->data, 1, packet->size, stream);
    }
    av_packet_free(&packet);
    av_frame_free(&frame);
    avcodec_free_context(&codec);
    return status;
}

bool ss_write_radiance(const char *path, const float *rgb, int width, int height, shotseg_error *error) {
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    int status = 0;
    if (has_extension(path, ".exr"))
        status = write_exr(file.stream, rgb, width, height);
    else
        write_rgbe(file.stream, rgb, width, height);
    if (status >= 0)
        return ss_file_commit(&file, error);
    ss_file_discard(&file);
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot encode it: %s", path, av_err2str(status));
}
