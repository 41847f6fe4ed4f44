#include "tools/training/edits/medium.h"

#include "compute/vectors.h"
#include "decode/picture/image.h"
#include "omp/reduce.h"

/* A real codec, for its blocks and its pulse at keyframes. */
static bool open_codecs(Medium *medium, Random *random) {
    const AVCodec *encoding = avcodec_find_encoder(AV_CODEC_ID_MPEG4);
    AVCodecContext *encoder = medium->encoder = encoding ? avcodec_alloc_context3(encoding) : NULL;
    medium->decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_MPEG4));
    medium->decoded = av_frame_alloc();
    medium->packet = av_packet_alloc();
    if (!encoder || !medium->decoder || !medium->decoded || !medium->packet)
        return false;
    medium->quantiser = (int)ss_log_uniform(random, 1, 8);
    encoder->width = medium->frame->width;
    encoder->height = medium->frame->height;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->time_base = (AVRational){1, 25};
    encoder->gop_size = ss_between(random, 8, 100);
    encoder->qmin = 1;
    encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
    medium->decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    return avcodec_open2(encoder, NULL, NULL) >= 0 && avcodec_open2(medium->decoder, NULL, NULL) >= 0;
}

bool ss_medium_open(Medium *medium, Random *random, int width, int height) {
    *medium = (Medium){.window = {1, 1}, .seed = (uint32_t)ss_random(random), .frame = av_frame_alloc()};
    if (ss_chance(random, 0.25f))
        medium->window.y = ss_chance(random, 0.7f) ? ss_uniform(random, 0.7f, 0.9f) : ss_uniform(random, 0.3f, 0.7f);
    if (ss_chance(random, 0.12f))
        medium->window.x = ss_uniform(random, 0.32f, 0.85f);
    if (ss_chance(random, 0.25f)) {
        medium->border = ss_random_colour(random, 0.1f, 0.8f, 0.15f);
        medium->border_pattern = ss_uniform(random, 0, 1);
        medium->border_pace = ss_chance(random, 0.4f) ? ss_log_uniform(random, 0.005f, 0.1f) : 0;
    }
    medium->echoes = medium->window.x * medium->window.y < 0.7f && ss_chance(random, 0.25f);
    medium->has_logo = ss_chance(random, 0.36f);
    const float kind = ss_uniform(random, 0, 1);
    if (kind < 0.3f)
        medium->logo = ss_logo_panel(random);
    else if (kind < 0.85f)
        medium->logo = ss_caption_panel(random);
    else
        medium->logo = ss_title_panel(random);
    if (kind >= 0.3f && kind < 0.55f && medium->logo.lines < 3)
        medium->words_last = (int)ss_log_uniform(random, 8, 90);
    if (ss_chance(random, 0.14f)) {
        medium->flicker = ss_log_uniform(random, 0.02f, 0.3f);
        medium->dirt = ss_uniform(random, 0, 1);
    }
    medium->grain = ss_chance(random, 0.35f) ? ss_log_uniform(random, 1, 14) : 0;
    if (!medium->frame)
        return false;
    medium->frame->format = AV_PIX_FMT_YUV420P;
    medium->frame->width = width;
    medium->frame->height = height;
    return av_frame_get_buffer(medium->frame, 0) >= 0 && (!ss_chance(random, 0.3f) || open_codecs(medium, random));
}

static void wear(const Medium *medium, int time, Canvas *canvas) {
    const uint32_t seed = medium->seed;
    const float gain = 1 + medium->flicker * (2 * ss_hash(seed, time, 0) - 1);
    const float slope = medium->flicker * (ss_hash(seed, time, 1) - 0.5f), size = ss_hash(seed, time, 2);
    const CanvasPoint speck = {2 * ss_hash(seed, time, 3) - 1, 2 * ss_hash(seed, time, 4) - 1};
    const float area = ss_hash(seed, time, 5) < medium->dirt ? 0.001f + 0.06f * powf(size, 8) : 0;
    const Pixel dirt = {ss_hash(seed, time, 6) < 0.5f};
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const float dx = at.x - speck.x, dy = 0.56f * (at.y - speck.y);
        *pixel = dx * dx + dy * dy < area ? ss_mix(*pixel, dirt, 0.6f) : *pixel * (gain + slope * at.x);
    }
}

static void put_in_border(const Medium *medium, const Canvas *canvas, int time, Canvas *framed) {
    const CanvasPoint window = medium->window;
    const float moved = medium->border_pace * (float)time;
    if (medium->echoes) {
        FOR_EACH_PIXEL(framed, pixel, at) {
            *pixel = 0.8f * ss_canvas_at(canvas, (CanvasPoint){at.x * window.x * window.y, at.y * window.x * window.y});
        }
        ss_canvas_blur(framed, (CanvasPoint){0.08f, 0.14f});
    }
    FOR_EACH_PIXEL(framed, pixel, at) {
        if (fabsf(at.x) < window.x && fabsf(at.y) < window.y)
            *pixel = canvas->pixels[pixel - framed->pixels];
        else if (!medium->echoes)
            *pixel = medium->border *
                     (1 - medium->border_pattern * ss_hash(medium->seed, (int)(at.x * 9 + moved), (int)(at.y * 7)));
    }
}

static uint8_t level(float value) {
    return (uint8_t)SS_MIN(SS_MAX(value + 0.5f, 0.f), 255.f);
}

VECTORISED(static, fill_frame, (const Medium *medium, const Canvas *canvas, int time), (medium, canvas, time)) {
    const AVFrame *frame = medium->frame;
    for (int y = 0; y < canvas->height; y++) {
        const Pixel *row = canvas->pixels + y * canvas->width;
        const float *levels = (const float *)row;
        uint8_t *restrict luma = frame->data[0] + y * frame->linesize[0];
        for (int x = 0, width = canvas->width; x < width; x++) {
            const float grain = medium->grain * (ss_hash(medium->seed + time, x, y) - 0.5f);
            luma[x] = level(16 + 219 * levels[4 * x] + grain * SS_MIN(0.1f + 4 * levels[4 * x], 1.f));
        }
        for (int plane = 1; y % 2 == 0 && plane < 3; plane++)
            for (int x = 0; x < canvas->width / 2; x++)
                frame->data[plane][y / 2 * frame->linesize[plane] + x] = level(128 + 219 * row[2 * x][plane]);
    }
}

static bool compress(Medium *medium, int time) {
    medium->frame->pts = time;
    medium->frame->quality = FF_QP2LAMBDA * medium->quantiser;
    if (avcodec_send_frame(medium->encoder, medium->frame) < 0)
        return false;
    if (avcodec_receive_packet(medium->encoder, medium->packet) < 0)
        return false;
    const int sent = avcodec_send_packet(medium->decoder, medium->packet);
    av_packet_unref(medium->packet);
    if (sent < 0)
        return false;
    return avcodec_receive_frame(medium->decoder, medium->decoded) >= 0;
}

bool ss_medium_record(Medium *medium, const Canvas *canvas, int time, Canvas *spare, PictureSize size,
                      uint8_t *picture) {
    put_in_border(medium, canvas, time, spare);
    if (medium->flicker > 0)
        wear(medium, time, spare);
    Panel logo = medium->logo;
    logo.seed += medium->words_last ? time / medium->words_last : 0;
    if (medium->has_logo && (!medium->words_last || ss_hash(logo.seed, 0, -1) < 0.8f))
        ss_panel_draw(spare, &logo, 1);
    if (av_frame_make_writable(medium->frame) < 0)
        return false;
    fill_frame(medium, spare, time);
    Converter unneeded = {0};
    Image image;
    if (medium->encoder && !compress(medium, time))
        return false;
    const AVFrame *recorded = medium->encoder ? medium->decoded : medium->frame;
    if (!ss_frame_image(&unneeded, recorded, (shotseg_rectangle){0}, NULL, &image, NULL))
        return false;
    ss_reduce(&image, size, picture);
    return true;
}

void ss_medium_close(Medium *medium) {
    av_frame_free(&medium->frame);
    av_frame_free(&medium->decoded);
    av_packet_free(&medium->packet);
    avcodec_free_context(&medium->encoder);
    avcodec_free_context(&medium->decoder);
}
