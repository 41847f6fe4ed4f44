#include "export/clips/picture/picture_track.h"

#include "export/clips/file/side_data.h"
#include "export/clips/picture/encoder_setup.h"
#include "export/clips/picture/sei.h"

int ss_picture_track_open(PictureTrack *track, Muxer *muxer, EncoderChoice choice, const AVStream *source,
                          const AVFrame *model) {
    Split *split = muxer->split;
    const shotseg_video *video = &split->result->video;
    *track = (PictureTrack){.times = g_array_new(FALSE, FALSE, sizeof(int64_t))};
    Encoder *encoder = &track->encoder;
    if (!choice.codec)
        return AVERROR_ENCODER_NOT_FOUND;
    if (!ss_encoder_allocate(encoder, choice.codec))
        return AVERROR(ENOMEM);
    track->fitter = (PictureFitter){encoder->codec, model, video};
    if (ss_codec_has_sei(choice.codec) && !ss_encoder_writes_captions(choice.codec))
        track->captions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    const shotseg_ratio fps = split->settings->shape.fps;
    encoder->tick = fps.num ? (AVRational){fps.den, fps.num} : (AVRational){video->time_base.num, video->time_base.den};
    int status = ss_set_up_encoder(encoder->codec, choice, split, source, model, fps.num ? fps : split->clock.rate);
    if (status < 0)
        return status;
    status = ss_encoder_open(encoder, muxer, source);
    if (status < 0)
        return status;
    encoder->stream->avg_frame_rate = encoder->codec->framerate;
    if (split->as_shown)
        return 0;
    return ss_copy_picture_side_data(encoder->stream, source, model) ? 0 : AVERROR(ENOMEM);
}

/* Decoding times start before the first picture, so `number` may be negative. */
static int64_t time_of(const PictureTrack *track, int64_t number) {
    const int64_t known = SS_CLAMP(number, 0, (int64_t)track->times->len - 1);
    const int64_t step = SS_MAX(av_rescale_q(1, track->encoder.codec->time_base, track->encoder.tick), 1);
    return g_array_index(track->times, int64_t, known) + (number - known) * step;
}

static int insert_captions(PictureTrack *track, AVPacket *packet, int64_t number) {
    GBytes *captions = g_hash_table_lookup(track->captions, GINT_TO_POINTER(number));
    if (!captions)
        return 0;
    const int status = ss_insert_captions(packet, track->encoder.codec->codec_id, g_bytes_get_data(captions, NULL),
                                          g_bytes_get_size(captions));
    g_hash_table_remove(track->captions, GINT_TO_POINTER(number));
    return status;
}

/* x265 learns its delay from its third picture. Until then it subtracts uninitialised memory from the decoding times,
 * but so few pictures are never out of order. */
static bool has_decoding_time(const PictureTrack *track, const AVPacket *packet) {
    const guint pictures_sent = track->times->len - 1;
    if (pictures_sent < 3 && g_str_equal(track->encoder.codec->codec->name, "libx265"))
        return false;
    return packet->dts != AV_NOPTS_VALUE;
}

static int finish_packet(void *user, AVPacket *packet) {
    PictureTrack *track = user;
    const int64_t number = packet->pts;
    if (number == AV_NOPTS_VALUE)
        return 0;
    packet->pts = time_of(track, number);
    packet->dts = time_of(track, has_decoding_time(track, packet) ? packet->dts : number);
    packet->duration = time_of(track, number + 1) - packet->pts;
    return track->captions ? insert_captions(track, packet, number) : 0;
}

/* Only the captions go on to the encoder. Some encoders would copy more, such as EXIF with its location. */
static void sift_side_data(PictureTrack *track, AVFrame *frame) {
    for (int i = 0; i < frame->nb_side_data;) {
        if (frame->side_data[i]->type == AV_FRAME_DATA_A53_CC)
            i++;
        else
            av_frame_remove_side_data(frame, frame->side_data[i]->type);
    }
    av_dict_free(&frame->metadata);
    const AVFrameSideData *captions = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    if (captions && track->captions)
        g_hash_table_insert(track->captions, GINT_TO_POINTER(frame->pts), g_bytes_new(captions->data, captions->size));
}

/* A picture waits in the encoder's frame for the next one's time, so that its duration is known for its packet. */
int ss_picture_track_add(PictureTrack *track, Muxer *muxer, const AVFrame *picture, int64_t time) {
    Encoder *encoder = &track->encoder;
    AVFrame *frame = encoder->frame;
    const int64_t number = track->times->len;
    g_array_append_val(track->times, time);
    int status = number > 0 ? ss_encode(encoder, muxer, frame, finish_packet, track) : 0;
    if (status < 0)
        return status;
    if (!picture)
        return ss_encode(encoder, muxer, NULL, finish_packet, track);
    status = ss_fit_picture(&track->fitter, picture, frame);
    frame->pts = number;
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->quality = encoder->codec->global_quality;
    sift_side_data(track, frame);
    return status;
}

void ss_picture_track_close(PictureTrack *track) {
    ss_encoder_close(&track->encoder);
    ss_scaler_free(&track->fitter.scaler);
    g_clear_pointer(&track->times, g_array_unref);
    g_clear_pointer(&track->captions, g_hash_table_unref);
}
