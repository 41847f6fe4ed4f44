#include "job/observers.h"

#include "export/clips/frames/kept_frames.h"
#include "export/storyboard/early_stills.h"
#include "job/options/saved.h"
#include "vision/describe/end_fades.h"
#include "vision/measures/sampling.h"
#include "vision/scenes/describe_scenes.h"
#include "vision/tape/segments.h"
#include "vision/words/ocr.h"
#include "vision/words/shot_text.h"

static bool always(const Settings *settings) {
    (void)settings;
    return true;
}

static bool describing(const Settings *settings) {
    return settings->describe.describers[0];
}

/* --fast leaves its frames blocky. */
static bool making_stills(const Settings *settings) {
    return settings->early_stills && !settings->storyboard.denoise && !settings->detect.fast;
}

static bool keeping_frames(const Settings *settings) {
    return ss_option_given(settings, "keep-size") && !settings->detect.fast;
}

/* A result that has scores is never measured again, so it must have the samples for its clips too. */
static bool keeping_scores(const Settings *settings) {
    return settings->scores || settings->early_stills || describing(settings) || keeping_frames(settings);
}

/* --leave-out needs them, whether or not it was said. */
static bool seeking_segments(const Settings *settings) {
    return settings->selection.leave_out || ss_describes(settings, "segments");
}

static bool reading_subtitles(const Settings *settings) {
    return ss_describes(settings, "text");
}

/* Everything that learns from a detection, in the order in which it finishes. A row has an observer, which sees the
 * whole pass, or a describer, to which DESCRIBE_OBSERVER shows pictures of each shot. */
static const struct {
    const char *name; /* by which --describe asks for it, or NULL */
    const Observer *observer;
    bool (*wanted)(const Settings *);
    size_t settings; /* where the observer's own are */
    const Describer *describer;
} OBSERVERS[] = {
    {"motion", .describer = &MOTION_DESCRIBER},
    {"faces", .describer = &FACES_DESCRIBER},
    {"groups", .describer = &GROUPS_DESCRIBER},
    {"segments", &SEGMENTS_OBSERVER, seeking_segments},
    {"text", &TEXT_OBSERVER, reading_subtitles, offsetof(Settings, describe)},
    {"ocr", .describer = &OCR_DESCRIBER},
    {"scenes", .describer = &SCENES_DESCRIBER},
    {NULL, &DESCRIBE_OBSERVER, describing, offsetof(Settings, describe)},
    {NULL, &END_FADES_OBSERVER, always},
    {NULL, &EARLY_STILLS_OBSERVER, making_stills, offsetof(Settings, storyboard)},
    {NULL, &KEPT_FRAMES_OBSERVER, keeping_frames, offsetof(Settings, kept)},
    {NULL, &SAMPLING_OBSERVER, keeping_scores},
};

enum { COUNT = SS_COUNT(OBSERVERS) };

struct Observers {
    const Settings *settings;
    Observation job;
    shotseg_options chained;
    void *states[COUNT]; /* NULL for one that is not wanted */
    bool logging;
    size_t shots;                       /* that they have been told of */
    shotseg_error error, picture_error; /* pictures are shown on another thread */
};

#define HAS(observers, i, hook) ((observers)->states[i] && OBSERVERS[i].observer->hook)

/* Calls a hook of each, until one fails. */
#define TELL_NOTING(observers, failure, hook, ...)           \
    for (size_t i = 0; i < COUNT && !(failure)->status; i++) \
        if (HAS(observers, i, hook))                         \
    OBSERVERS[i].observer->hook((observers)->states[i], ##__VA_ARGS__, failure)
#define TELL(observers, hook, ...) TELL_NOTING(observers, &(observers)->error, hook, ##__VA_ARGS__)

static void on_frame(void *user, const shotseg_frame_stats *stats) {
    Observers *observers = user;
    const shotseg_options *options = observers->job.options;
    if (observers->logging && !observers->error.status && !ss_log_frame(&observers->job.result->log, stats))
        ss_out_of_memory(&observers->error);
    TELL(observers, frame, stats);
    if (options->on_frame)
        options->on_frame(options->user, stats);
}

static void tell_of_shots(Observers *observers, size_t count) {
    for (; observers->shots < count; observers->shots++)
        TELL(observers, shot, observers->shots);
}

static void on_transition(void *user, const shotseg_transition *transition) {
    Observers *observers = user;
    const shotseg_options *options = observers->job.options;
    if (options->on_transition)
        options->on_transition(options->user, transition);
    tell_of_shots(observers, SS_MIN(observers->job.result->shots.count, observers->job.result->transitions.count));
}

static Observation observation(const shotseg_options *options, shotseg_result *result) {
    return (Observation){options,
                         result,
                         result->video.fingerprint || result->video.sequence,
                         {options->on_progress, options->user, "frames described"}};
}

static bool open_one(Observers *observers, size_t i, shotseg_error *error) {
    const Observer *observer = OBSERVERS[i].observer;
    if (!observer || !OBSERVERS[i].wanted(observers->settings))
        return true;
    observers->states[i] = calloc(1, observer->state_bytes);
    if (!observers->states[i])
        return ss_out_of_memory(error);
    if (!observer->open)
        return true;
    const void *own_settings = (const char *)observers->settings + OBSERVERS[i].settings;
    return observer->open(observers->states[i], own_settings, &observers->job, error);
}

Observers *ss_observers_open(const Settings *settings, const shotseg_options *options, shotseg_result *result,
                             shotseg_error *error) {
    Observers *observers = calloc(1, sizeof *observers);
    if (!observers) {
        ss_out_of_memory(error);
        return NULL;
    }
    *observers = (Observers){settings, observation(options, result), *options, .logging = keeping_scores(settings)};
    observers->chained.user = observers;
    observers->chained.on_frame = on_frame;
    observers->chained.on_transition = on_transition;
    for (size_t i = 0; i < COUNT; i++)
        if (!open_one(observers, i, error)) {
            ss_observers_close(observers);
            return NULL;
        }
    return observers;
}

void ss_observers_close(Observers *observers) {
    for (size_t i = 0; observers && i < COUNT; i++) {
        if (HAS(observers, i, close))
            OBSERVERS[i].observer->close(observers->states[i]);
        free(observers->states[i]);
    }
    free(observers);
}

const shotseg_options *ss_observers_options(const Observers *observers) {
    return &observers->chained;
}

static bool one_wants(const Observers *observers, size_t i, const Stamp *stamp) {
    return HAS(observers, i, wants) && OBSERVERS[i].observer->wants(observers->states[i], stamp);
}

static bool wants(void *observers, const Stamp *stamp) {
    for (size_t i = 0; i < COUNT; i++)
        if (one_wants(observers, i, stamp))
            return true;
    return false;
}

/* What each took of a frame. */
typedef struct {
    AVBufferRef *taken[COUNT];
} FrameSamples;

static void free_sample(void *sample, uint8_t *data) {
    (void)data;
    for (size_t i = 0; i < COUNT; i++)
        av_buffer_unref(&((FrameSamples *)sample)->taken[i]);
    free(sample);
}

static AVBufferRef *take(void *user, const AVFrame *frame, const Stamp *stamp) {
    Observers *observers = user;
    FrameSamples *sample = calloc(1, sizeof *sample);
    AVBufferRef *counted = sample ? av_buffer_create((uint8_t *)sample, sizeof *sample, free_sample, sample, 0) : NULL;
    if (!counted)
        free(sample);
    for (size_t i = 0; counted && i < COUNT; i++)
        if (one_wants(observers, i, stamp))
            sample->taken[i] = OBSERVERS[i].observer->take(observers->states[i], frame);
    return counted;
}

Sampler ss_observers_sampler(Observers *observers) {
    Sampler sampler = {.user = observers};
    for (size_t i = 0; i < COUNT; i++) {
        sampler.scans |= HAS(observers, i, scan);
        if (HAS(observers, i, take)) {
            sampler.wants = wants;
            sampler.take = take;
        }
    }
    return sampler;
}

void ss_observers_deliver(Observers *observers, shotseg_position position, const AVBufferRef *sample) {
    TELL(observers, deliver, position, sample ? ((const FrameSamples *)sample->data)->taken[i] : NULL);
}

void ss_observers_scan(Observers *observers, shotseg_position position, const RowScan *scan) {
    TELL(observers, scan, position, scan);
}

void ss_observers_picture(Observers *observers, shotseg_position position, Picture picture, PictureSize size) {
    TELL_NOTING(observers, &observers->picture_error, picture, position, picture.pixels, size);
}

bool ss_observers_ok(const Observers *observers, shotseg_error *error) {
    const shotseg_error *failure = observers->error.status ? &observers->error : &observers->picture_error;
    if (failure->status)
        return ss_fail(error, failure->status, "%s", failure->message);
    return true;
}

bool ss_observers_finish(Observers *observers, shotseg_error *error) {
    tell_of_shots(observers, observers->job.result->shots.count);
    TELL(observers, finish);
    return ss_observers_ok(observers, error);
}

/* The rows with names come first. */
const char *ss_description_name(size_t index) {
    return index < COUNT ? OBSERVERS[index].name : NULL;
}

bool ss_describes(const Settings *settings, const char *name) {
    for (size_t i = 0; ss_description_name(i); i++)
        if (strcmp(name, OBSERVERS[i].name) == 0)
            return settings->descriptions >> i & 1;
    return false;
}

void ss_add_description(Settings *settings, const char *name) {
    for (size_t i = 0; ss_description_name(i); i++)
        if (strcmp(name, OBSERVERS[i].name) == 0)
            settings->descriptions |= 1U << i;
    ss_choose_describers(settings);
}

void ss_choose_describers(Settings *settings) {
    const Describer **next = settings->describe.describers;
    memset(settings->describe.describers, 0, sizeof settings->describe.describers);
    for (size_t i = 0; ss_description_name(i); i++)
        if (OBSERVERS[i].describer && settings->descriptions >> i & 1)
            *next++ = OBSERVERS[i].describer;
}

bool ss_describe_saved(const Settings *settings, const shotseg_options *options, shotseg_result *result,
                       shotseg_error *error) {
    if (ss_describes(settings, "segments") && !result->segments_sought)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--describe segments needs a detection, not a saved result");
    if (!describing(settings) && !reading_subtitles(settings))
        return true;
    const Observation job = observation(options, result);
    if (reading_subtitles(settings) && !ss_describe_text(&settings->describe, &job, error))
        return false;
    if (describing(settings) && !ss_describe_result(&settings->describe, &job, error))
        return false;
    if (!ss_save_describe_settings(settings, result))
        return ss_out_of_memory(error);
    return true;
}
