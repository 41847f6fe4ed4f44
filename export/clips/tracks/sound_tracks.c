#include "export/clips/tracks/sound_tracks.h"

#include "export/clips/tracks/tracks.h"

#include <libavutil/opt.h>

enum { AAC_BITS_PER_CHANNEL = 96000, PCM_FRAME_SIZE = 1024 };

static bool is_lossless(enum AVCodecID codec) {
    const AVCodecDescriptor *kind = avcodec_descriptor_get(codec);
    return kind && (kind->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

/* The samples stay as they are. */
static void choose_pcm(SoundTrack *track) {
    const AVCodecParameters *source = track->sound.stream->codecpar;
    const enum AVSampleFormat format = av_get_packed_sample_fmt(source->format);
    const int bits = source->bits_per_raw_sample ? source->bits_per_raw_sample : 32;
    const bool known = format == AV_SAMPLE_FMT_S32 || format == AV_SAMPLE_FMT_FLT || format == AV_SAMPLE_FMT_DBL;
    track->sound.format = known ? format : AV_SAMPLE_FMT_S16;
    track->codec =
        format == AV_SAMPLE_FMT_S32 && bits <= 24 ? AV_CODEC_ID_PCM_S24LE : av_get_pcm_codec(track->sound.format, 0);
}

static int aac_rate(int rate) {
    static const int RATES[] = {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 88200, 96000};
    for (size_t i = 0; i < SS_COUNT(RATES); i++)
        if (RATES[i] == rate)
            return rate;
    return 48000;
}

/* One of the layouts that every player of AAC knows, or 0. AAC filters its LFE, so that is only ever given an LFE. */
static uint64_t aac_layout(const AVChannelLayout *source) {
    static const uint64_t WITHOUT_LFE[] = {AV_CH_LAYOUT_MONO, AV_CH_LAYOUT_STEREO, AV_CH_LAYOUT_SURROUND,
                                           AV_CH_LAYOUT_4POINT0, AV_CH_LAYOUT_5POINT0_BACK};
    const int channels = source->nb_channels;
    if (!ss_names_speakers(source))
        return channels <= (int)SS_COUNT(WITHOUT_LFE) ? WITHOUT_LFE[channels - 1] : 0;
    if (channels <= (int)SS_COUNT(WITHOUT_LFE) && source->u.mask == WITHOUT_LFE[channels - 1])
        return source->u.mask;
    const bool lfe = source->u.mask & AV_CH_LOW_FREQUENCY;
    return channels - lfe > 5 ? AV_CH_LAYOUT_7POINT1 : lfe ? AV_CH_LAYOUT_5POINT1_BACK : AV_CH_LAYOUT_5POINT0_BACK;
}

/* Returns how many of the source's channels it takes. */
static int choose_form(SoundTrack *track, Split *split) {
    Sound *sound = &track->sound;
    sound->layout = sound->own_layout;
    const int channels = sound->layout.nb_channels;
    const bool lossless = is_lossless(sound->stream->codecpar->codec_id);
    if (lossless && split->settings->container != CONTAINER_MP4) {
        choose_pcm(track);
        return channels;
    }
    if (lossless)
        ss_split_warn(split, "uncompressed sound becomes AAC in MP4; --container mov or mkv keeps it as it is");
    track->codec = AV_CODEC_ID_AAC;
    sound->rate = aac_rate(sound->rate);
    const uint64_t layout = split->proxy_side ? AV_CH_LAYOUT_STEREO : aac_layout(&sound->layout);
    if (layout) {
        av_channel_layout_from_mask(&sound->layout, layout);
        return channels;
    }
    ss_split_warn(split, "the %d channels of audio track %d have no layout that AAC knows, and become tracks of two",
                  channels, track->number);
    av_channel_layout_default(&sound->layout, SS_MIN(channels - sound->first_channel, 2));
    return sound->layout.nb_channels;
}

static bool add_tracks(SoundTracks *tracks, Split *split, const AVStream *stream, int number, shotseg_error *error) {
    for (int channel = 0, channels = 1; channel < channels;) {
        SoundTrack track = {.number = number + 1};
        shotseg_error failure;
        if (!ss_sound_open(&track.sound, &split->result->video, number, &failure)) {
            const bool only_this_track = track.sound.stream && failure.status != SHOTSEG_ERROR_MEMORY;
            ss_sound_close(&track.sound);
            if (only_this_track)
                ss_split_warn(split, "the clips lack audio track %d (%s), which cannot be decoded", track.number,
                              avcodec_get_name(stream->codecpar->codec_id));
            return only_this_track || ss_fail(error, failure.status, "%s", failure.message);
        }
        channels = track.sound.own_layout.nb_channels;
        track.sound.first_channel = channel;
        channel += choose_form(&track, split);
        if (!SS_APPEND(*tracks, track)) {
            ss_sound_close(&track.sound);
            return ss_out_of_memory(error);
        }
    }
    return true;
}

bool ss_sound_tracks_open(SoundTracks *tracks, Split *split, const Input *source, shotseg_error *error) {
    for (unsigned i = 0; i < source->format->nb_streams && !(split->proxy_side && tracks->count); i++) {
        const AVStream *stream = source->format->streams[i];
        if (!ss_track_wanted(split, source, stream, AVMEDIA_TYPE_AUDIO))
            continue;
        if (source->retimed)
            ss_split_warn(split, "the clips lack the sound, which does not follow --frame-rate");
        else if (!add_tracks(tracks, split, stream, ss_track_number(source, stream), error))
            return false;
    }
    return true;
}

static int start_track(SoundTrack *track, AVFormatContext *muxer) {
    const Sound *sound = &track->sound;
    Encoder *encoder = &track->encoder;
    const bool aac = track->codec == AV_CODEC_ID_AAC;
    if (!ss_encoder_allocate(encoder, aac ? avcodec_find_encoder_by_name("aac") : avcodec_find_encoder(track->codec)))
        return AVERROR(ENOMEM);
    AVCodecContext *codec = encoder->codec;
    encoder->frame->format = codec->sample_fmt = sound->format;
    encoder->frame->sample_rate = codec->sample_rate = sound->rate;
    encoder->frame->ch_layout = codec->ch_layout = sound->layout;
    encoder->frame->pts = 0;
    encoder->tick = codec->time_base = (AVRational){1, sound->rate};
    codec->bit_rate = (int64_t)SS_MIN(AAC_BITS_PER_CHANNEL, 3 * sound->rate) * sound->layout.nb_channels;
    av_opt_set(codec, "aac_coder", "fast", AV_OPT_SEARCH_CHILDREN);
    const int status = ss_encoder_open(encoder, muxer, sound->stream);
    if (status < 0)
        return status;
    if (sound->first_channel)
        encoder->stream->disposition &= ~AV_DISPOSITION_DEFAULT;
    encoder->frame->nb_samples = aac ? codec->frame_size : PCM_FRAME_SIZE;
    return av_frame_get_buffer(encoder->frame, 0);
}

int ss_sound_tracks_start(SoundTracks *tracks, AVFormatContext *muxer) {
    int status = 0;
    for (size_t i = 0; i < tracks->count && status >= 0; i++)
        status = start_track(&tracks->items[i], muxer);
    return status;
}

static int write_track(SoundTrack *track, AVFormatContext *muxer, int64_t start, int64_t until, bool last) {
    AVFrame *frame = track->encoder.frame;
    int status = 0;
    for (int64_t left; status >= 0 && (left = until - start - frame->pts) >= (last ? 1 : frame->nb_samples);) {
        if ((status = av_frame_make_writable(frame)) < 0)
            break;
        frame->nb_samples = (int)SS_MIN(left, frame->nb_samples);
        ss_sound_read(&track->sound, start + frame->pts, frame);
        status = ss_encode(&track->encoder, muxer, frame);
        frame->pts += frame->nb_samples;
    }
    return status >= 0 && last ? ss_encode(&track->encoder, muxer, NULL) : status;
}

int ss_sound_tracks_write(SoundTracks *tracks, AVFormatContext *muxer, int64_t start, int64_t until, AVRational tick,
                          bool last) {
    int status = 0;
    for (size_t i = 0; i < tracks->count && status >= 0; i++) {
        SoundTrack *track = &tracks->items[i];
        const AVRational sample = track->encoder.tick;
        status = write_track(track, muxer, av_rescale_q(start, tick, sample), av_rescale_q(until, tick, sample), last);
        status = track->sound.failure == AVERROR(ENOMEM) ? track->sound.failure : status;
    }
    return status;
}

bool ss_sound_tracks_end(SoundTracks *tracks, Split *split, shotseg_error *error) {
    bool intact = true;
    for (size_t i = 0; i < tracks->count; i++) {
        SoundTrack *track = &tracks->items[i];
        ss_encoder_close(&track->encoder);
        if (track->sound.failure)
            ss_split_warn(split, "audio track %d is silent where it could not be decoded", track->number);
        intact = intact && ss_read_intact(&track->sound.input, error);
    }
    return intact;
}

void ss_sound_tracks_close(SoundTracks *tracks) {
    for (size_t i = 0; i < tracks->count; i++)
        ss_sound_close(&tracks->items[i].sound);
    free(tracks->items);
    *tracks = (SoundTracks){0};
}
