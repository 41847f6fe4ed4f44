#include "export/clips/tracks/sound_form.h"

static bool is_lossless(enum AVCodecID codec) {
    const AVCodecDescriptor *kind = avcodec_descriptor_get(codec);
    return kind && (kind->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

/* The samples stay as they are. */
static enum AVCodecID choose_pcm(Sound *sound) {
    const AVCodecParameters *source = sound->stream->codecpar;
    const enum AVSampleFormat format = av_get_packed_sample_fmt(source->format);
    const bool wide = format == AV_SAMPLE_FMT_S32 || format == AV_SAMPLE_FMT_FLT || format == AV_SAMPLE_FMT_DBL;
    sound->format = wide ? format : AV_SAMPLE_FMT_S16;
    if (format == AV_SAMPLE_FMT_S32 && source->bits_per_raw_sample && source->bits_per_raw_sample <= 24)
        return AV_CODEC_ID_PCM_S24LE;
    return av_get_pcm_codec(sound->format, 0);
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
    const uint64_t plain = channels <= (int)SS_COUNT(WITHOUT_LFE) ? WITHOUT_LFE[channels - 1] : 0;
    if (!ss_names_speakers(source) || source->u.mask == plain)
        return plain;
    const bool lfe = source->u.mask & AV_CH_LOW_FREQUENCY;
    if (channels - lfe > 5)
        return AV_CH_LAYOUT_7POINT1;
    return lfe ? AV_CH_LAYOUT_5POINT1_BACK : AV_CH_LAYOUT_5POINT0_BACK;
}

SoundForm ss_choose_sound_form(Sound *sound, Split *split, int number) {
    sound->layout = sound->own_layout;
    const int channels = sound->layout.nb_channels;
    const bool lossless = is_lossless(sound->stream->codecpar->codec_id);
    if (lossless && split->settings->container != CONTAINER_MP4)
        return (SoundForm){choose_pcm(sound), channels};
    if (lossless)
        ss_split_warn(split, "uncompressed sound becomes AAC in MP4; --container mov or mkv keeps it as it is");
    else if (split->settings->copy)
        ss_split_warn(split, "audio track %d (%s) cannot be copied into this container, and becomes AAC", number,
                      avcodec_get_name(sound->stream->codecpar->codec_id));
    sound->rate = aac_rate(sound->rate);
    const uint64_t layout = split->proxy_side ? AV_CH_LAYOUT_STEREO : aac_layout(&sound->layout);
    if (layout) {
        av_channel_layout_from_mask(&sound->layout, layout);
        return (SoundForm){AV_CODEC_ID_AAC, channels};
    }
    ss_split_warn(split, "the %d channels of audio track %d have no layout that AAC knows, and become tracks of two",
                  channels, number);
    av_channel_layout_default(&sound->layout, SS_MIN(channels - sound->first_channel, 2));
    return (SoundForm){AV_CODEC_ID_AAC, sound->layout.nb_channels};
}
