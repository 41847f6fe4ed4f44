#include "vision/scenes/sound_breaks.h"

#include "base/error.h"
#include "decode/sound.h"
#include "decode/source/other_tracks.h"

#include <libavutil/tx.h>
#include <math.h>

enum {
    RATE = 16000,
    BLOCK_SAMPLES = 512,
    SILENCE = -50 /* decibels; a full-scale tone has 44 */,
    PROGRESS_BLOCKS = 256
};

/* Where each band starts, among the 256 frequencies up to 8 kHz. The bands are about equally wide in octaves. */
static const int BAND_STARTS[SOUND_BANDS + 1] = {2, 3, 4, 5, 7, 9, 12, 17, 23, 31, 41, 56, 76, 103, 140, 189, 256};

/* Reading */

static int8_t decibels(float power) {
    return (int8_t)lroundf(fminf(10 * log10f(fmaxf(power, 0) + 1e-5f), INT8_MAX));
}

typedef struct {
    Sound sound;
    AVFrame *samples;
    AVTXContext *transform;
    av_tx_fn run_transform;
    float window[BLOCK_SAMPLES];
} SoundAnalyser;

static SoundBlock analyse_block(SoundAnalyser *analyser) {
    _Alignas(64) AVComplexFloat wave[BLOCK_SAMPLES], spectrum[BLOCK_SAMPLES];
    const float *left = (const float *)analyser->samples->data[0], *right = (const float *)analyser->samples->data[1];
    for (int i = 0; i < BLOCK_SAMPLES; i++)
        wave[i] = (AVComplexFloat){analyser->window[i] * (left[i] + right[i]) / 2};
    analyser->run_transform(analyser->transform, spectrum, wave, sizeof *wave);
    SoundBlock block;
    float total = 0;
    for (int band = 0; band < SOUND_BANDS; band++) {
        float power = 0;
        for (int i = BAND_STARTS[band]; i < BAND_STARTS[band + 1]; i++)
            power += spectrum[i].re * spectrum[i].re + spectrum[i].im * spectrum[i].im;
        block.bands[band] = decibels(power);
        total += power;
    }
    block.level = decibels(total);
    return block;
}

/* The sound is open. False if memory ran out. */
static bool prepare(SoundAnalyser *analyser) {
    analyser->sound.rate = RATE;
    for (int i = 0; i < BLOCK_SAMPLES; i++)
        analyser->window[i] = 0.5f - 0.5f * cosf(2 * (float)M_PI * (float)i / (BLOCK_SAMPLES - 1));
    const float scale = 1;
    if (av_tx_init(&analyser->transform, &analyser->run_transform, AV_TX_FLOAT_FFT, 0, BLOCK_SAMPLES, &scale, 0) < 0)
        return false;
    analyser->samples = av_frame_alloc();
    if (!analyser->samples)
        return false;
    analyser->samples->format = analyser->sound.format;
    analyser->samples->ch_layout = analyser->sound.layout;
    analyser->samples->nb_samples = BLOCK_SAMPLES;
    return av_frame_get_buffer(analyser->samples, 0) >= 0;
}

static int64_t block_at(double time) {
    return llround(time * RATE / BLOCK_SAMPLES);
}

static bool read_blocks(SoundAnalyser *analyser, Spectrogram *spectrogram, shotseg_span span, const Progress *watch,
                        shotseg_error *error) {
    if (!prepare(analyser))
        return ss_out_of_memory(error);
    spectrogram->first = block_at(span.start.time);
    for (int64_t block = spectrogram->first; block < block_at(span.end.time); block++) {
        const int64_t start = block * BLOCK_SAMPLES;
        if (analyser->sound.ended && start >= analyser->sound.blocks_end)
            break;
        const int64_t frame = llround((double)start / RATE / span.end.time * (double)span.end.frame);
        if (block % PROGRESS_BLOCKS == 0 && !ss_progress(watch, frame, span.end.frame, error))
            return false;
        ss_sound_read(&analyser->sound, start, analyser->samples);
        if (!SS_APPEND(spectrogram->blocks, analyse_block(analyser)))
            return ss_out_of_memory(error);
    }
    return true;
}

/* The first audio track of the video's programme, or -1. */
static int main_track(const Input *input) {
    for (unsigned i = 0; i < input->format->nb_streams; i++) {
        const AVStream *stream = input->format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && ss_in_programme(input, stream))
            return ss_track_number(input, stream);
    }
    return -1;
}

bool ss_read_spectrogram(Spectrogram *spectrogram, const shotseg_video *video, shotseg_span span, const Progress *watch,
                         shotseg_error *error) {
    Input input;
    if (!ss_open_tracks(&input, video, error))
        return false;
    const int track = main_track(&input);
    ss_input_close(&input);
    if (track < 0)
        return true;
    SoundAnalyser analyser = {0};
    bool read = true;
    if (ss_sound_open(&analyser.sound, video, track, NULL))
        read = read_blocks(&analyser, spectrogram, span, watch, error);
    av_frame_free(&analyser.samples);
    av_tx_uninit(&analyser.transform);
    ss_sound_close(&analyser.sound);
    return read;
}

/* Weighing. The weights are those of a logistic regression, as in rule.h. */

/* The sound is compared over 0.1, 0.4, 2 and 8 seconds on each side. */
enum { WIDEST = 250 };
static const struct {
    int blocks;
    double shape;  /* the weight of a change in the spectrum's shape */
    double change; /* and of any change, measured against the sound's own unrest */
} CHANGE_WEIGHTS[] = {{3, 0.46, 1.25}, {12, 0.22, 0.41}, {62, 0.14, 0.64}, {WIDEST, 0.31, 0.88}};

/* For each 10 dB by which the quietest block nearby, and the blocks at the cut, lie below the sound's quiet parts. */
enum { NEARBY_BLOCKS = 12, BLOCKS_AT_CUT = 3 };
static const double NEARBY_DIP_WEIGHT = 0.30, DIP_WEIGHT = 0.62;

/* Music may run on across scenes, so steady sound says only so much. */
static const double BIAS = -5.94, LEAST_EVIDENCE = -2;

typedef struct {
    const SoundBlock *first, *end;
} SoundStretch;

static SoundStretch stretch_of(const Spectrogram *spectrogram, int64_t start, int64_t end) {
    const SoundBlock *blocks = spectrogram->blocks.items;
    return (SoundStretch){blocks + SS_MAX(start, 0), blocks + SS_MIN(end, (int64_t)spectrogram->blocks.count)};
}

typedef struct {
    double mean, variance;
} BandSpread;

static BandSpread spread_in(SoundStretch stretch, int band) {
    double sum = 0, squares = 0;
    for (const SoundBlock *block = stretch.first; block < stretch.end; block++) {
        sum += block->bands[band];
        squares += block->bands[band] * block->bands[band];
    }
    const double count = (double)(stretch.end - stretch.first), mean = sum / count;
    return (BandSpread){mean, squares / count - mean * mean};
}

static double change_evidence(SoundStretch before, SoundStretch after, double shape_weight, double change_weight) {
    double mean = 0, squares = 0, change = 0;
    for (int band = 0; band < SOUND_BANDS; band++) {
        const BandSpread a = spread_in(before, band), b = spread_in(after, band);
        const double difference = a.mean - b.mean;
        mean += difference / SOUND_BANDS;
        squares += difference * difference / SOUND_BANDS;
        change += fabs(difference) / sqrt(a.variance + b.variance + 9) / SOUND_BANDS;
    }
    return shape_weight * log1p(sqrt(fmax(squares - mean * mean, 0))) + change_weight * log1p(3 * change);
}

/* The level below which this share of the blocks lie. */
static int level_at_share(SoundStretch stretch, double share) {
    int counts[INT8_MAX - SILENCE + 1] = {0}, level = SILENCE, below = 0;
    for (const SoundBlock *block = stretch.first; block < stretch.end; block++)
        counts[block->level - SILENCE]++;
    for (; level < INT8_MAX; level++) {
        below += counts[level - SILENCE];
        if (below > share * (double)(stretch.end - stretch.first))
            break;
    }
    return level;
}

static double mean_level(SoundStretch stretch) {
    double sum = 0;
    for (const SoundBlock *block = stretch.first; block < stretch.end; block++)
        sum += block->level;
    return sum / (double)(stretch.end - stretch.first);
}

static double dip(double quiet, double level) {
    return SS_CLAMP(quiet - level, -10, 25) / 10;
}

double ss_sound_evidence(const Spectrogram *spectrogram, double time) {
    const int64_t at = block_at(time) - spectrogram->first;
    if (at < 1 || at >= (int64_t)spectrogram->blocks.count)
        return 0;
    const SoundStretch around = stretch_of(spectrogram, at - WIDEST, at + WIDEST);
    if (mean_level(around) < SILENCE + 15)
        return 0;
    double evidence = BIAS;
    for (size_t i = 0; i < SS_COUNT(CHANGE_WEIGHTS); i++)
        evidence += change_evidence(stretch_of(spectrogram, at - CHANGE_WEIGHTS[i].blocks, at),
                                    stretch_of(spectrogram, at, at + CHANGE_WEIGHTS[i].blocks), CHANGE_WEIGHTS[i].shape,
                                    CHANGE_WEIGHTS[i].change);
    const double quiet = level_at_share(around, 0.2);
    const SoundStretch nearby = stretch_of(spectrogram, at - NEARBY_BLOCKS, at + NEARBY_BLOCKS);
    evidence += NEARBY_DIP_WEIGHT * dip(quiet, level_at_share(nearby, 0));
    evidence += DIP_WEIGHT * dip(quiet, mean_level(stretch_of(spectrogram, at - BLOCKS_AT_CUT, at + BLOCKS_AT_CUT)));
    return fmax(evidence, LEAST_EVIDENCE);
}
