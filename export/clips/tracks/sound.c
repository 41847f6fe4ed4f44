#include "export/clips/tracks/sound.h"

#include "base/error.h"
#include "base/list.h"
#include "decode/source/packets.h"
#include "export/clips/tracks/tracks.h"

/* A smaller step in the timestamps is their rounding. The larger ones are a restarted clock, as for video. */
static const double JITTER_SECONDS = 0.005, RESTART_BACK_SECONDS = 0.5, RESTART_AHEAD_SECONDS = 10;

enum { MOST_CHANNELS = 64 }; /* that swresample takes */

bool ss_names_speakers(const AVChannelLayout *layout) {
    return layout->order == AV_CHANNEL_ORDER_NATIVE && layout->u.mask < AV_CH_TOP_CENTER &&
           (layout->u.mask & AV_CH_LAYOUT_STEREO) == AV_CH_LAYOUT_STEREO;
}

/* One or two channels are mono or stereo. It owns no memory. */
static AVChannelLayout plain_layout(const AVChannelLayout *layout) {
    AVChannelLayout plain = {AV_CHANNEL_ORDER_UNSPEC, layout->nb_channels};
    if (layout->nb_channels <= 2)
        av_channel_layout_default(&plain, layout->nb_channels);
    return layout->nb_channels > 2 && layout->order == AV_CHANNEL_ORDER_NATIVE ? *layout : plain;
}

static AVStream *keep_only_track(AVFormatContext *format, int track) {
    AVStream *found = NULL;
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && track-- == 0)
            found = format->streams[i];
        else
            format->streams[i]->discard = AVDISCARD_ALL;
    return found;
}

static int open_decoder(Sound *sound) {
    const AVCodec *kind = avcodec_find_decoder(sound->stream->codecpar->codec_id);
    const int channels = sound->stream->codecpar->ch_layout.nb_channels;
    if (!kind || channels < 1 || channels > MOST_CHANNELS || sound->stream->codecpar->sample_rate < 1)
        return AVERROR_DECODER_NOT_FOUND;
    if (!(sound->decoder = avcodec_alloc_context3(kind)) || !(sound->packet = av_packet_alloc()) ||
        !(sound->decoded = av_frame_alloc()) || !(sound->block = av_frame_alloc()))
        return AVERROR(ENOMEM);
    sound->decoder->pkt_timebase = sound->stream->time_base;
    const int status = avcodec_parameters_to_context(sound->decoder, sound->stream->codecpar);
    return status < 0 ? status : avcodec_open2(sound->decoder, kind, NULL);
}

bool ss_sound_open(Sound *sound, const shotseg_video *video, int track, shotseg_error *error) {
    *sound = (Sound){0};
    if (!ss_open_tracks(&sound->input, video, error))
        return false;
    sound->stream = keep_only_track(sound->input.format, track);
    const int status = sound->stream ? open_decoder(sound) : AVERROR_STREAM_NOT_FOUND;
    if (status == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    if (status < 0 || !sound->stream)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot decode audio track %d: %s", video->path, track + 1,
                       av_err2str(status));
    sound->format = AV_SAMPLE_FMT_FLTP;
    sound->rate = sound->stream->codecpar->sample_rate;
    sound->layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    sound->own_layout = plain_layout(&sound->stream->codecpar->ch_layout);
    sound->video_tick = (AVRational){video->time_base.num, video->time_base.den};
    sound->first_pts = video->first_pts;
    return true;
}

/* Broken packets are passed over, and leave silence. */
static bool decode(Sound *sound) {
    while (avcodec_receive_frame(sound->decoder, sound->decoded) < 0) {
        if (sound->ended)
            return false;
        sound->ended = ss_read_past_failures(&sound->input, sound->packet, &(int){0}) < 0;
        if (sound->ended || (sound->packet->stream_index == sound->stream->index && sound->packet->size)) {
            const int status = avcodec_send_packet(sound->decoder, sound->ended ? NULL : sound->packet);
            sound->failure = status < 0 ? status : sound->failure;
        }
        av_packet_unref(sound->packet);
    }
    return true;
}

static int open_converter(Sound *sound, AVChannelLayout from) {
    AVChannelLayout to = sound->layout;
    const bool mixed = (from.nb_channels == 1 || ss_names_speakers(&from)) && !sound->first_channel &&
                       (to.nb_channels == 1 || ss_names_speakers(&to));
    if (!mixed) {
        from = (AVChannelLayout){AV_CHANNEL_ORDER_UNSPEC, from.nb_channels};
        to = (AVChannelLayout){AV_CHANNEL_ORDER_UNSPEC, to.nb_channels};
    }
    swr_free(&sound->converter);
    int status = from.nb_channels > MOST_CHANNELS
                     ? AVERROR(EINVAL)
                     : swr_alloc_set_opts2(&sound->converter, &to, sound->format, sound->rate, &from,
                                           sound->decoded->format, sound->decoded->sample_rate, 0, NULL);
    if (status >= 0 && !mixed && (from.nb_channels != to.nb_channels || sound->first_channel)) {
        g_autofree double *matrix = g_new0(double, (size_t)MOST_CHANNELS *MOST_CHANNELS);
        for (int i = 0; i < to.nb_channels && sound->first_channel + i < from.nb_channels; i++)
            matrix[i * MOST_CHANNELS + sound->first_channel + i] = 1;
        status = swr_set_matrix(sound->converter, matrix, MOST_CHANNELS);
    }
    if (status < 0 || (status = swr_init(sound->converter)) < 0)
        swr_free(&sound->converter);
    return status;
}

/* A track may change its layout, rate or format at any frame. */
static int convert(Sound *sound) {
    const AVFrame *decoded = sound->decoded;
    const AVChannelLayout layout = plain_layout(&decoded->ch_layout);
    const int64_t kind[] = {layout.nb_channels, (int64_t)layout.u.mask, decoded->sample_rate, decoded->format};
    AVFrame *block = sound->block;
    av_frame_unref(block);
    int status = sound->converter && !memcmp(kind, sound->source_kind, sizeof kind) ? 0 : open_converter(sound, layout);
    memcpy(sound->source_kind, kind, sizeof kind);
    if (status < 0)
        return status;
    block->format = sound->format;
    block->ch_layout = sound->layout;
    block->nb_samples = swr_get_out_samples(sound->converter, decoded->nb_samples) + 1;
    if ((status = av_frame_get_buffer(block, 0)) >= 0)
        status = swr_convert(sound->converter, block->extended_data, block->nb_samples,
                             (const uint8_t **)decoded->extended_data, decoded->nb_samples);
    block->nb_samples = SS_MAX(status, 0);
    return status;
}

/* The container's time of frame 0, in samples. */
static int64_t origin(const Sound *sound) {
    return av_rescale_q(sound->first_pts, sound->video_tick, (AVRational){1, sound->rate}) + sound->shift;
}

static int64_t place(Sound *sound, int64_t expected, int64_t held_back) {
    const int64_t timestamp = sound->decoded->best_effort_timestamp;
    if (timestamp == AV_NOPTS_VALUE)
        return expected;
    const int64_t stated = av_sat_sub64(av_rescale_q(timestamp, sound->stream->time_base, (AVRational){1, sound->rate}),
                                        origin(sound) + held_back);
    const double step = ((double)stated - (double)expected) / sound->rate;
    const bool may_restart = sound->input.format->iformat->flags & AVFMT_TS_DISCONT;
    if (sound->started && may_restart && (step < -RESTART_BACK_SECONDS || step > RESTART_AHEAD_SECONDS)) {
        sound->shift += stated - expected;
        return expected;
    }
    return sound->started && fabs(step) < JITTER_SECONDS ? expected : SS_CLAMP(stated, INT64_MIN / 4, INT64_MAX / 4);
}

static bool next_block(Sound *sound) {
    const int64_t expected = sound->block_start + sound->block->nb_samples;
    if (!decode(sound))
        return false;
    const int64_t held_back = sound->converter ? swr_get_delay(sound->converter, sound->rate) : 0;
    const int status = convert(sound);
    sound->failure = status < 0 ? status : sound->failure;
    sound->block_start = place(sound, expected, held_back);
    sound->started = true;
    return true;
}

void ss_sound_read(Sound *sound, int64_t start, AVFrame *frame) {
    const int channels = sound->layout.nb_channels;
    const int64_t end = start + frame->nb_samples;
    av_samples_set_silence(frame->extended_data, 0, frame->nb_samples, channels, sound->format);
    do {
        const int64_t from = SS_MAX(start, sound->block_start),
                      to = SS_MIN(end, sound->block_start + sound->block->nb_samples);
        if (from < to)
            av_samples_copy(frame->extended_data, sound->block->extended_data, (int)(from - start),
                            (int)(from - sound->block_start), (int)(to - from), channels, sound->format);
    } while (sound->block_start + sound->block->nb_samples < end && next_block(sound));
}

/* Indexes list the video's keyframes, so it is the video that seeks. Sound may be stored a second before its picture.
 */
bool ss_sound_seek(Sound *sound, int64_t start) {
    AVStream *video = sound->input.stream;
    const int64_t time =
        av_rescale_q(origin(sound) + start - sound->rate, (AVRational){1, sound->rate}, video->time_base);
    video->discard = AVDISCARD_DEFAULT;
    const bool moved =
        start > sound->rate && av_seek_frame(sound->input.format, video->index, time, AVSEEK_FLAG_BACKWARD) >= 0;
    video->discard = AVDISCARD_ALL;
    if (moved) {
        avcodec_flush_buffers(sound->decoder);
        swr_free(&sound->converter);
        av_frame_unref(sound->block);
        sound->block_start = 0;
        sound->started = sound->ended = false;
    }
    return moved;
}

void ss_sound_close(Sound *sound) {
    av_frame_free(&sound->block);
    av_frame_free(&sound->decoded);
    av_packet_free(&sound->packet);
    swr_free(&sound->converter);
    avcodec_free_context(&sound->decoder);
    ss_input_close(&sound->input);
}
