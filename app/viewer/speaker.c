#include "app/viewer/speaker.h"

#include "base/error.h"

#include <SDL.h>

enum { BLOCK_SAMPLES = 1024, MOST_CHANNELS = 8 };
static const double QUEUED_SECONDS = 0.5, TOLERATED_DRIFT = 0.12;

static bool open_speaker(Speaker *speaker, shotseg_error *error) {
    if (!ss_sound_open(&speaker->sound, speaker->video, speaker->track, error))
        return false;
    const SDL_AudioSpec wanted = {speaker->sound.rate, AUDIO_F32SYS, (uint8_t)speaker->sound.layout.nb_channels,
                                  .samples = BLOCK_SAMPLES};
    if (!SDL_WasInit(SDL_INIT_AUDIO)) {
        if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
            return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s", SDL_GetError());
    }
    speaker->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!speaker->device)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s", SDL_GetError());
    SDL_PauseAudioDevice(speaker->device, 0);
    speaker->block = av_frame_alloc();
    if (!speaker->block)
        return ss_out_of_memory(error);
    speaker->block->format = AV_SAMPLE_FMT_FLTP;
    speaker->block->ch_layout = speaker->sound.layout;
    speaker->block->nb_samples = BLOCK_SAMPLES;
    if (av_frame_get_buffer(speaker->block, 0) < 0)
        return ss_out_of_memory(error);
    return true;
}

/* Less than a second ahead, reading on is quicker than seeking. A file that cannot seek is read on to get ahead, and
 * opened again to get back. */
static bool go_to(Speaker *speaker, int64_t sample, shotseg_error *error) {
    const int64_t ahead = sample - speaker->next;
    speaker_flush(speaker);
    speaker->next = sample;
    if (ahead >= 0 && ahead < speaker->sound.rate)
        return true;
    if (speaker->seekable) {
        if (ss_sound_seek(&speaker->sound, sample))
            return true;
    }
    if (ahead >= 0)
        return true;
    ss_sound_close(&speaker->sound);
    return ss_sound_open(&speaker->sound, speaker->video, speaker->track, error);
}

static void queue_block(Speaker *speaker) {
    const int channels = speaker->sound.layout.nb_channels;
    float samples[BLOCK_SAMPLES * MOST_CHANNELS];
    ss_sound_read(&speaker->sound, speaker->next, speaker->block);
    for (int i = 0; i < BLOCK_SAMPLES * channels; i++)
        samples[i] = ((const float *)speaker->block->extended_data[i % channels])[i / channels];
    SDL_QueueAudio(speaker->device, samples, BLOCK_SAMPLES * channels * sizeof *samples);
    speaker->next += BLOCK_SAMPLES;
}

static bool play(Speaker *speaker, double time, shotseg_error *error) {
    if (!speaker->device) {
        if (!open_speaker(speaker, error))
            return false;
    }
    const int rate = speaker->sound.rate;
    const int64_t now = llround(time * rate);
    const int64_t queued =
        SDL_GetQueuedAudioSize(speaker->device) / (int64_t)sizeof(float) / speaker->sound.layout.nb_channels;
    const bool drifted = fabs((double)(speaker->next - queued - now)) > TOLERATED_DRIFT * rate;
    if (!queued || drifted) {
        if (!go_to(speaker, now, error))
            return false;
    }
    while ((double)(speaker->next - now) < QUEUED_SECONDS * rate)
        queue_block(speaker);
    return true;
}

bool speaker_play(Speaker *speaker, double time, shotseg_error *error) {
    if (speaker->track >= speaker->video->audio_tracks)
        return true;
    if (play(speaker, time, error))
        return true;
    speaker_close(speaker);
    speaker->track = speaker->video->audio_tracks;
    return false;
}

void speaker_flush(Speaker *speaker) {
    if (speaker->device)
        SDL_ClearQueuedAudio(speaker->device);
}

void speaker_close(Speaker *speaker) {
    if (speaker->device)
        SDL_CloseAudioDevice(speaker->device);
    av_frame_free(&speaker->block);
    ss_sound_close(&speaker->sound);
    *speaker = (Speaker){speaker->video, speaker->seekable, speaker->track};
}
