#include "export/clips/tracks/sound_tracks.h"

#include "export/clips/tracks/sound_form.h"
#include "export/clips/tracks/tracks.h"

#include <libavutil/opt.h>

enum { AAC_BITS_PER_CHANNEL = 96000, MOST_AAC_BITS_PER_SAMPLE = 3, PCM_FRAME_SIZE = 1024 };

static int64_t sample_at(const SoundTrack *track, int64_t microseconds) {
    return av_rescale(microseconds, track->sound.rate, AV_TIME_BASE);
}

bool ss_sound_tracks_add(SoundTracks *tracks, Split *split, const Input *source, const AVStream *stream,
                         shotseg_error *error) {
    const int index = ss_track_number(source, stream);
    for (int channel = 0, channels = 1; channel < channels;) {
        SoundTrack track = {.number = index + 1};
        shotseg_error failure;
        if (!ss_sound_open(&track.sound, &split->result->video, index, &failure)) {
            const bool only_this_track = track.sound.input.format && failure.status != SHOTSEG_ERROR_MEMORY;
            ss_sound_close(&track.sound);
            if (only_this_track) /* the inventory will report it */
                return true;
            return ss_fail(error, failure.status, "%s", failure.message);
        }
        track.sound.first_channel = channel;
        const SoundForm form = ss_choose_sound_form(&track.sound, split, track.number);
        track.codec = form.codec;
        channel += form.channels;
        channels = track.sound.own_layout.nb_channels;
        if (!SS_APPEND(*tracks, track)) {
            ss_sound_close(&track.sound);
            return ss_out_of_memory(error);
        }
    }
    return true;
}

/* Timestamps are no guide in a file whose clock may restart, so that is read again from its start. Copies, whose
 * clips overlap all the time, are only made of files with a steady clock. */
static bool go_back(SoundTrack *track, Split *split, shotseg_error *error) {
    Sound *sound = &track->sound;
    const bool steady = split->settings->copy || !(sound->input.format->iformat->flags & AVFMT_TS_DISCONT);
    if (steady && !sound->shift && ss_sound_seek(sound, track->clip_start))
        return true;
    const int first_channel = sound->first_channel;
    ss_sound_close(sound);
    if (!ss_sound_open(sound, &split->result->video, track->number - 1, error))
        return false;
    sound->first_channel = first_channel;
    ss_choose_sound_form(sound, split, track->number);
    return true;
}

bool ss_sound_tracks_go_to(SoundTracks *tracks, Split *split, int64_t start, shotseg_error *error) {
    for (size_t i = 0; i < tracks->count; i++) {
        SoundTrack *track = &tracks->items[i];
        track->clip_start = sample_at(track, start);
        if (track->sound.started && track->clip_start < track->next_sample && !go_back(track, split, error))
            return false;
        track->next_sample = track->clip_start;
    }
    return true;
}

static int start_track(SoundTrack *track, Muxer *muxer) {
    const Sound *sound = &track->sound;
    Encoder *encoder = &track->encoder;
    const bool aac = track->codec == AV_CODEC_ID_AAC;
    const AVCodec *kind = aac ? avcodec_find_encoder_by_name("aac") : avcodec_find_encoder(track->codec);
    if (!ss_encoder_allocate(encoder, kind))
        return AVERROR(ENOMEM);
    AVCodecContext *codec = encoder->codec;
    encoder->frame->format = codec->sample_fmt = sound->format;
    encoder->frame->sample_rate = codec->sample_rate = sound->rate;
    encoder->frame->ch_layout = codec->ch_layout = sound->layout;
    encoder->tick = codec->time_base = (AVRational){1, sound->rate};
    codec->bit_rate =
        SS_MIN(AAC_BITS_PER_CHANNEL, (int64_t)MOST_AAC_BITS_PER_SAMPLE * sound->rate) * sound->layout.nb_channels;
    av_opt_set(codec, "aac_coder", "fast", AV_OPT_SEARCH_CHILDREN);
    const int status = ss_encoder_open(encoder, muxer, sound->stream);
    if (status < 0)
        return status;
    if (sound->first_channel)
        encoder->stream->disposition &= ~AV_DISPOSITION_DEFAULT;
    encoder->frame->nb_samples = aac ? codec->frame_size : PCM_FRAME_SIZE;
    return av_frame_get_buffer(encoder->frame, 0);
}

int ss_sound_tracks_start(SoundTracks *tracks, Muxer *muxer, int source_index) {
    int status = 0;
    for (size_t i = 0; i < tracks->count && status >= 0; i++)
        if (tracks->items[i].sound.stream->index == source_index)
            status = start_track(&tracks->items[i], muxer);
    return status;
}

/* Only a clip's last frame of sound may be shorter than the rest. */
static int write_frame(SoundTrack *track, Muxer *muxer, int samples) {
    AVFrame *frame = track->encoder.frame;
    const int status = av_frame_make_writable(frame);
    if (status < 0)
        return status;
    frame->nb_samples = samples;
    frame->pts = track->next_sample - track->clip_start;
    ss_sound_read(&track->sound, track->next_sample, frame);
    track->next_sample += samples;
    if (track->sound.failure == AVERROR(ENOMEM))
        return AVERROR(ENOMEM);
    return ss_encode(&track->encoder, muxer, frame, NULL, NULL);
}

static int write_whole_frames(SoundTrack *track, Muxer *muxer, int64_t until) {
    const int frame_size = track->encoder.frame->nb_samples;
    int status = 0;
    while (status >= 0 && until - track->next_sample >= frame_size)
        status = write_frame(track, muxer, frame_size);
    return status;
}

static int finish_track(SoundTrack *track, Muxer *muxer, int64_t end) {
    int status = write_whole_frames(track, muxer, end);
    if (status >= 0 && end > track->next_sample)
        status = write_frame(track, muxer, (int)(end - track->next_sample));
    if (status < 0)
        return status;
    return ss_encode(&track->encoder, muxer, NULL, NULL, NULL);
}

int ss_sound_tracks_write(SoundTracks *tracks, Muxer *muxer, int64_t until) {
    int status = 0;
    for (size_t i = 0; i < tracks->count && status >= 0; i++)
        status = write_whole_frames(&tracks->items[i], muxer, sample_at(&tracks->items[i], until));
    return status;
}

static bool goes_on_until(SoundTrack *track, int64_t time) {
    const int64_t sample = sample_at(track, time);
    return ss_sound_end(&track->sound, sample) == sample;
}

static bool any_goes_on_until(SoundTracks *tracks, int64_t time) {
    for (size_t i = 0; i < tracks->count; i++)
        if (goes_on_until(&tracks->items[i], time))
            return true;
    return false;
}

/* Writes the sound after the last frame, a second at a time, and moves `end` to where the longest track ends. */
static int write_late_sound(SoundTracks *tracks, Muxer *muxer, int64_t *end) {
    while (any_goes_on_until(tracks, *end + AV_TIME_BASE)) {
        *end += AV_TIME_BASE;
        const int status = ss_sound_tracks_write(tracks, muxer, *end);
        if (status < 0)
            return status;
    }
    const int64_t limit = *end + AV_TIME_BASE;
    for (size_t i = 0; i < tracks->count; i++) {
        SoundTrack *track = &tracks->items[i];
        const int64_t last = ss_sound_end(&track->sound, sample_at(track, limit));
        *end = SS_MAX(*end, av_rescale(last, AV_TIME_BASE, track->sound.rate));
    }
    return 0;
}

int ss_sound_tracks_finish(SoundTracks *tracks, Muxer *muxer, int64_t end, bool video_ends) {
    int status = ss_sound_tracks_write(tracks, muxer, end);
    if (status >= 0 && video_ends && any_goes_on_until(tracks, end + SOUND_PADDING_MICROSECONDS)) {
        if (ss_last_clip_may_grow(muxer->split))
            status = write_late_sound(tracks, muxer, &end);
        else
            ss_warn_of_late_sound(muxer->split);
    }
    for (size_t i = 0; i < tracks->count && status >= 0; i++)
        status = finish_track(&tracks->items[i], muxer, sample_at(&tracks->items[i], end));
    return status;
}

static void warn_of_losses(const SoundTrack *track, Split *split) {
    const Sound *sound = &track->sound;
    if (sound->failure)
        ss_split_warn(split, "audio track %d is silent where it could not be decoded", track->number);
    if (sound->highest_rate > sound->rate)
        ss_split_warn(split, "audio track %d is resampled from %d Hz to %d", track->number, sound->highest_rate,
                      sound->rate);
    if (sound->most_channels > SS_MAX(sound->own_layout.nb_channels, sound->layout.nb_channels))
        ss_split_warn(split, "audio track %d grows from %d channels to %d, which are mixed down or left out",
                      track->number, sound->own_layout.nb_channels, sound->most_channels);
    if (track->clip_start == 0 && sound->first_sample < -sample_at(track, SOUND_PADDING_MICROSECONDS))
        ss_warn_of_early_sound(split);
}

bool ss_sound_tracks_end(SoundTracks *tracks, Split *split, shotseg_error *error) {
    for (size_t i = 0; i < tracks->count; i++) {
        ss_encoder_close(&tracks->items[i].encoder);
        warn_of_losses(&tracks->items[i], split);
    }
    for (size_t i = 0; i < tracks->count; i++)
        if (!ss_read_intact(&tracks->items[i].sound.input, error))
            return false;
    return true;
}

void ss_sound_tracks_close(SoundTracks *tracks) {
    for (size_t i = 0; i < tracks->count; i++)
        ss_sound_close(&tracks->items[i].sound);
    free(tracks->items);
    *tracks = (SoundTracks){0};
}

bool ss_last_clip_may_grow(const Split *split) {
    const Length longest = split->settings->limits.max_length;
    const ClipShape *shape = &split->settings->shape;
    return !longest.frames && longest.seconds <= 0 && !shape->frames && !shape->fps.num;
}

void ss_warn_of_early_sound(Split *split) {
    ss_split_warn(split, "the clips lack the sound before the video's first frame");
}

void ss_warn_of_late_sound(Split *split) {
    ss_split_warn(split, "the clips lack the sound after the video's last frame, as their length is limited");
}
