#include "decode/sound.h"

#include "base/error.h"
#include "base/list.h"
#include "decode/source/other_tracks.h"
#include "decode/source/packets.h"

/* A smaller step in the timestamps is their rounding. The larger ones are a restarted clock, as for video. */
static const double JITTER_SECONDS = 0.005, RESTART_BACK_SECONDS = 0.5, RESTART_AHEAD_SECONDS = 10;

enum { MOST_CHANNELS = 64 }; /* that swresample takes */

bool ss_names_speakers(const AVChannelLayout *layout) {
    return layout->order == AV_CHANNEL_ORDER_NATIVE && layout->u.mask < AV_CH_TOP_CENTER &&
           (layout->u.mask & AV_CH_LAYOUT_STEREO) == AV_CH_LAYOUT_STEREO;
}

bool ss_is_dv_sound(const Input *input, const AVStream *stream) {
    return input->stream->codecpar->codec_id == AV_CODEC_ID_DVVIDEO &&
           stream->codecpar->codec_id == AV_CODEC_ID_PCM_S16LE && !stream->codecpar->codec_tag &&
           ss_demuxed_by(input, "dv,avi");
}

/* One or two channels are mono or stereo. The layout that is returned owns no memory. */
static AVChannelLayout plain_layout(const AVChannelLayout *layout) {
    AVChannelLayout plain = {AV_CHANNEL_ORDER_UNSPEC, layout->nb_channels};
    if (layout->nb_channels <= 2)
        av_channel_layout_default(&plain, layout->nb_channels);
    else if (layout->order == AV_CHANNEL_ORDER_NATIVE)
        plain = *layout;
    return plain;
}

static AVStream *keep_only_track(const Input *input, int track) {
    AVStream *found = NULL;
    int number = 0;
    for (unsigned i = 0; i < input->format->nb_streams; i++) {
        AVStream *stream = input->format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && number++ == track)
            found = stream;
        else
            stream->discard = AVDISCARD_ALL;
    }
    if (found && ss_is_dv_sound(input, found))
        input->stream->discard = AVDISCARD_DEFAULT;
    return found;
}

static int open_decoder(Sound *sound) {
    const AVCodecParameters *parameters = sound->stream->codecpar;
    const AVCodec *kind = avcodec_find_decoder(parameters->codec_id);
    const int channels = parameters->ch_layout.nb_channels;
    if (!kind || channels < 1 || channels > MOST_CHANNELS || parameters->sample_rate < 1)
        return AVERROR_DECODER_NOT_FOUND;
    sound->decoder = avcodec_alloc_context3(kind);
    sound->packet = av_packet_alloc();
    sound->decoded = av_frame_alloc();
    if (!sound->decoder || !sound->packet || !sound->decoded)
        return AVERROR(ENOMEM);
    sound->decoder->pkt_timebase = sound->stream->time_base;
    const int status = avcodec_parameters_to_context(sound->decoder, parameters);
    if (status < 0)
        return status;
    return avcodec_open2(sound->decoder, kind, NULL);
}

static bool cannot_decode(const shotseg_video *video, int track, int status, shotseg_error *error) {
    if (status == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot decode audio track %d: %s", video->path, track + 1,
                   av_err2str(status));
}

bool ss_sound_open(Sound *sound, const shotseg_video *video, int track, shotseg_error *error) {
    *sound = (Sound){.dv_frame_pts = AV_NOPTS_VALUE};
    if (!ss_open_tracks(&sound->input, video, error))
        return false;
    sound->stream = keep_only_track(&sound->input, track);
    if (!sound->stream)
        return cannot_decode(video, track, AVERROR_STREAM_NOT_FOUND, error);
    const int status = open_decoder(sound);
    if (status < 0)
        return cannot_decode(video, track, status, error);
    sound->format = AV_SAMPLE_FMT_FLTP;
    sound->rate = sound->own_rate = sound->stream->codecpar->sample_rate;
    sound->layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    sound->own_layout = plain_layout(&sound->stream->codecpar->ch_layout);
    sound->video_tick = (AVRational){video->time_base.num, video->time_base.den};
    sound->first_pts = video->first_pts;
    return true;
}

static void note_failure(Sound *sound, int status) {
    if (status < 0)
        sound->failure = status;
}

/* Broken packets are passed over, and leave silence. */
static void send_next_packet(Sound *sound) {
    AVPacket *packet = sound->packet;
    sound->ended = ss_read_past_failures(&sound->input, packet, &(int){0}) < 0;
    if (sound->ended)
        note_failure(sound, avcodec_send_packet(sound->decoder, NULL));
    else if (packet->stream_index == sound->stream->index && packet->size)
        note_failure(sound, avcodec_send_packet(sound->decoder, packet));
    else if (packet->stream_index == sound->input.stream->index)
        sound->dv_frame_pts = packet->pts;
    av_packet_unref(packet);
}

/* FFmpeg labels all of a tape's sound with one rate, and times it by that. But each packet is the sound of the frame
 * before it, and IEC 61834 gives each rate its own range of samples for a frame, at 29.97 and at 25 frames a second. */
static void correct_dv_sound(Sound *sound) {
    static const struct {
        int most_samples, rate;
    } RATES[] = {{1296, 32000}, {1489, 44100}, {1620, 48000}, {1786, 44100}, {1944, 48000}};
    enum { FEWEST_SAMPLES = 1053 };
    AVFrame *decoded = sound->decoded;
    for (size_t i = 0; i < SS_COUNT(RATES) && decoded->nb_samples >= FEWEST_SAMPLES; i++) {
        if (decoded->nb_samples <= RATES[i].most_samples) {
            decoded->sample_rate = RATES[i].rate;
            break;
        }
    }
}

static bool decode(Sound *sound) {
    while (avcodec_receive_frame(sound->decoder, sound->decoded) < 0) {
        if (sound->ended)
            return false;
        send_next_packet(sound);
    }
    if (ss_is_dv_sound(&sound->input, sound->stream))
        correct_dv_sound(sound);
    sound->most_channels = SS_MAX(sound->most_channels, sound->decoded->ch_layout.nb_channels);
    sound->highest_rate = SS_MAX(sound->highest_rate, sound->decoded->sample_rate);
    return true;
}

static int pick_channels(Sound *sound, int source_channels) {
    g_autofree double *matrix = g_new0(double, (size_t)MOST_CHANNELS *MOST_CHANNELS);
    for (int i = 0; i < sound->layout.nb_channels && sound->first_channel + i < source_channels; i++)
        matrix[i * MOST_CHANNELS + sound->first_channel + i] = 1;
    return swr_set_matrix(sound->converter, matrix, MOST_CHANNELS);
}

static bool can_be_mixed(const AVChannelLayout *layout) {
    return layout->nb_channels == 1 || ss_names_speakers(layout);
}

static int open_converter(Sound *sound, AVChannelLayout from) {
    swr_free(&sound->converter);
    if (from.nb_channels > MOST_CHANNELS)
        return AVERROR(EINVAL);
    AVChannelLayout to = sound->layout;
    const bool mixed = can_be_mixed(&from) && can_be_mixed(&to) && !sound->first_channel;
    if (!mixed) {
        from = (AVChannelLayout){AV_CHANNEL_ORDER_UNSPEC, from.nb_channels};
        to = (AVChannelLayout){AV_CHANNEL_ORDER_UNSPEC, to.nb_channels};
    }
    int status = swr_alloc_set_opts2(&sound->converter, &to, sound->format, sound->rate, &from, sound->decoded->format,
                                     sound->decoded->sample_rate, 0, NULL);
    if (status >= 0 && !mixed && (from.nb_channels != to.nb_channels || sound->first_channel))
        status = pick_channels(sound, from.nb_channels);
    if (status >= 0)
        status = swr_init(sound->converter);
    if (status < 0)
        swr_free(&sound->converter);
    return status;
}

static int update_converter(Sound *sound) {
    const AVFrame *decoded = sound->decoded;
    const AVChannelLayout layout = plain_layout(&decoded->ch_layout);
    const SampleKind kind = {layout.nb_channels, decoded->sample_rate, decoded->format, layout.u.mask};
    const SampleKind last = sound->converted_kind;
    if (sound->converter && kind.channels == last.channels && kind.rate == last.rate && kind.format == last.format &&
        kind.speakers == last.speakers)
        return 0;
    sound->converted_kind = kind;
    return open_converter(sound, layout);
}

static int convert(Sound *sound, AVFrame *block) {
    const AVFrame *decoded = sound->decoded;
    block->format = sound->format;
    block->ch_layout = sound->layout;
    block->nb_samples = swr_get_out_samples(sound->converter, decoded->nb_samples) + 1;
    int status = av_frame_get_buffer(block, 0);
    if (status >= 0)
        status = swr_convert(sound->converter, block->extended_data, block->nb_samples,
                             (const uint8_t **)decoded->extended_data, decoded->nb_samples);
    block->nb_samples = SS_MAX(status, 0);
    return status;
}

/* The container's time of frame 0, in samples. */
static int64_t origin(const Sound *sound) {
    return av_rescale_q(sound->first_pts, sound->video_tick, (AVRational){1, sound->rate}) + sound->shift;
}

/* The container's time of the decoded frame, in samples; AV_NOPTS_VALUE if it has none. */
static int64_t stated_time(const Sound *sound) {
    const bool dv = ss_is_dv_sound(&sound->input, sound->stream);
    const int64_t timestamp = dv ? sound->dv_frame_pts : sound->decoded->best_effort_timestamp;
    if (timestamp == AV_NOPTS_VALUE)
        return AV_NOPTS_VALUE;
    const AVStream *stream = dv ? sound->input.stream : sound->stream;
    return av_rescale_q(timestamp, stream->time_base, (AVRational){1, sound->rate});
}

/* The sample at which the next block starts. */
static int64_t place_next_block(Sound *sound) {
    const int64_t expected = sound->blocks_end, time = stated_time(sound);
    if (time == AV_NOPTS_VALUE)
        return expected;
    const int64_t held_back = swr_get_delay(sound->converter, sound->rate);
    const int64_t stated = SS_CLAMP(av_sat_sub64(time, origin(sound) + held_back), INT64_MIN / 4, INT64_MAX / 4);
    if (!sound->started)
        return stated;
    const double step = ((double)stated - (double)expected) / sound->rate;
    const bool may_restart = sound->input.format->iformat->flags & AVFMT_TS_DISCONT;
    if (may_restart && (step < -RESTART_BACK_SECONDS || step > RESTART_AHEAD_SECONDS)) {
        sound->shift += stated - expected;
        return expected;
    }
    return fabs(step) < JITTER_SECONDS ? expected : stated;
}

/* False at the end of the track. */
static bool queue_next_block(Sound *sound) {
    if (!decode(sound))
        return false;
    const int status = update_converter(sound);
    note_failure(sound, status);
    if (status < 0)
        return true;
    AVFrame *block = av_frame_alloc();
    if (!block) {
        sound->failure = AVERROR(ENOMEM);
        return false;
    }
    block->pts = place_next_block(sound);
    note_failure(sound, convert(sound, block));
    if (!sound->started)
        sound->first_sample = block->pts;
    sound->started = true;
    sound->blocks_end = block->pts + block->nb_samples;
    g_queue_push_tail(&sound->blocks, block);
    return true;
}

static void drop_first_block(Sound *sound) {
    AVFrame *block = g_queue_pop_head(&sound->blocks);
    av_frame_free(&block);
}

void ss_sound_read(Sound *sound, int64_t start, AVFrame *frame) {
    const int channels = sound->layout.nb_channels;
    const int64_t end = start + frame->nb_samples;
    av_samples_set_silence(frame->extended_data, 0, frame->nb_samples, channels, sound->format);
    for (;;) {
        const AVFrame *block = g_queue_peek_head(&sound->blocks);
        if (!block) {
            if (!queue_next_block(sound))
                return;
            continue;
        }
        const int64_t block_end = block->pts + block->nb_samples;
        const int64_t from = SS_MAX(start, block->pts), to = SS_MIN(end, block_end);
        if (from < to)
            av_samples_copy(frame->extended_data, block->extended_data, (int)(from - start), (int)(from - block->pts),
                            (int)(to - from), channels, sound->format);
        if (block_end >= end)
            return;
        drop_first_block(sound);
    }
}

/* A block that lies far past the one before has a damaged timestamp, and would make hours of silence. */
int64_t ss_sound_end(Sound *sound, int64_t limit) {
    while (!sound->started || sound->blocks_end < limit)
        if (!queue_next_block(sound))
            return sound->blocks_end;
    const AVFrame *last = g_queue_peek_tail(&sound->blocks);
    const bool stray = last && (double)(last->pts - limit) > RESTART_AHEAD_SECONDS * sound->rate;
    return stray ? 0 : limit;
}

/* Indexes list the video's keyframes, so it is the video that seeks: to a second earlier, since sound may be stored
 * that far before its picture. */
bool ss_sound_seek(Sound *sound, int64_t start) {
    if (start <= sound->rate)
        return false;
    AVStream *video = sound->input.stream;
    const int64_t time =
        av_rescale_q(origin(sound) + start - sound->rate, (AVRational){1, sound->rate}, video->time_base);
    const enum AVDiscard discard = video->discard;
    video->discard = AVDISCARD_DEFAULT;
    const int status = av_seek_frame(sound->input.format, video->index, time, AVSEEK_FLAG_BACKWARD);
    video->discard = discard;
    if (status < 0)
        return false;
    avcodec_flush_buffers(sound->decoder);
    swr_free(&sound->converter);
    while (sound->blocks.length)
        drop_first_block(sound);
    sound->blocks_end = 0;
    sound->started = sound->ended = false;
    return true;
}

void ss_sound_close(Sound *sound) {
    while (sound->blocks.length)
        drop_first_block(sound);
    av_frame_free(&sound->decoded);
    av_packet_free(&sound->packet);
    swr_free(&sound->converter);
    avcodec_free_context(&sound->decoder);
    ss_input_close(&sound->input);
}
