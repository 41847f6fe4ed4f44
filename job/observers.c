#include "job/observers.h"

#include "export/storyboard/early_stills.h"
#include "result/json.h"
#include "vision/describe/end_fades.h"
#include "vision/tape/segments.h"

static bool always(const Settings *settings) {
    (void)settings;
    return true;
}

static bool describing(const Settings *settings) {
    return ss_describing(&settings->describe);
}

/* --fast leaves its frames blocky. */
static bool making_stills(const Settings *settings) {
    return settings->early_stills && !settings->storyboard.denoise && !settings->detect.fast;
}

/* In the order in which they finish. */
static const struct {
    const Observer *observer;
    size_t settings;                  /* where its own are */
    bool (*wanted)(const Settings *); /* NULL if --describe asks for it, */
    const char *name;                 /* by this name */
} OBSERVERS[] = {
    {&SEGMENTS_OBSERVER, 0, NULL, "segments"},
    {&DESCRIBE_OBSERVER, offsetof(Settings, describe), describing},
    {&END_FADES_OBSERVER, 0, always},
    {&EARLY_STILLS_OBSERVER, offsetof(Settings, storyboard), making_stills},
};

enum { COUNT = SS_COUNT(OBSERVERS) };

struct Observers {
    const Settings *settings;
    Observation job;
    shotseg_options chained;
    void *states[COUNT]; /* NULL for one that is not wanted */
    bool logging;
    size_t shots; /* that they have been told of */
    shotseg_error error;
};

#define HAS(observers, i, hook) ((observers)->states[i] && OBSERVERS[i].observer->hook)

/* Calls a hook of each, until one fails. */
#define TELL(observers, hook, ...)                                   \
    for (size_t i = 0; i < COUNT && !(observers)->error.status; i++) \
        if (HAS(observers, i, hook))                                 \
    OBSERVERS[i].observer->hook((observers)->states[i], ##__VA_ARGS__, &(observers)->error)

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

Observers *ss_observers_open(const Settings *settings, const shotseg_options *options, shotseg_result *result,
                             shotseg_error *error) {
    Observers *observers = calloc(1, sizeof *observers);
    if (!observers) {
        ss_out_of_memory(error);
        return NULL;
    }
    *observers = (Observers){settings, observation(options, result), *options,
                             .logging = settings->scores || settings->early_stills || describing(settings)};
    observers->chained.user = observers;
    observers->chained.on_frame = on_frame;
    observers->chained.on_transition = on_transition;
    for (size_t i = 0; i < COUNT; i++) {
        const Observer *observer = OBSERVERS[i].observer;
        const bool implied = settings->leave_out && OBSERVERS[i].name && strcmp(OBSERVERS[i].name, "segments") == 0;
        if (!implied && !(OBSERVERS[i].wanted ? OBSERVERS[i].wanted(settings)
                                              : ss_describes(&settings->describe, OBSERVERS[i].name)))
            continue;
        void *state = observers->states[i] = calloc(1, observer->state_bytes);
        if (!(state || ss_out_of_memory(error)) ||
            (observer->open &&
             !observer->open(state, (const char *)settings + OBSERVERS[i].settings, &observers->job, error))) {
            ss_observers_close(observers);
            return NULL;
        }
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
    for (size_t i = 0; i < COUNT; i++)
        if (HAS(observers, i, take))
            return (Sampler){wants, take, observers};
    return (Sampler){0};
}

bool ss_observers_want_pictures(const Observers *observers) {
    for (size_t i = 0; i < COUNT; i++)
        if (HAS(observers, i, row))
            return true;
    return false;
}

void ss_observers_deliver(Observers *observers, shotseg_position position, const AVBufferRef *sample) {
    TELL(observers, deliver, position, sample ? ((const FrameSamples *)sample->data)->taken[i] : NULL);
}

void ss_observers_row(Observers *observers, shotseg_position position, const Row *row, Picture picture,
                      PictureSize size) {
    TELL(observers, row, position, row, picture.pixels, size);
}

bool ss_observers_ok(const Observers *observers, shotseg_error *error) {
    return !observers->error.status || ss_fail(error, observers->error.status, "%s", observers->error.message);
}

static bool record_settings(const Settings *settings, shotseg_result *result, shotseg_error *error) {
    int failures = *settings->describe.names
                       ? json_object_set_new(result->settings, "describe", ss_describe_settings(&settings->describe))
                       : 0;
    for (const Option *option = NULL;
         (option = ss_next_changed(settings, CHANGES_RESULT, option ? ss_option_index(option) + 1 : 0));)
        failures |= json_object_set_new(result->settings, option->about.name,
                                        ss_text_json(settings->given[ss_option_index(option)]));
    return !failures || ss_out_of_memory(error);
}

bool ss_observers_finish(Observers *observers, shotseg_error *error) {
    tell_of_shots(observers, observers->job.result->shots.count);
    TELL(observers, finish);
    return ss_observers_ok(observers, error) && record_settings(observers->settings, observers->job.result, error);
}

const char *ss_description_name(size_t index) {
    for (size_t i = 0; ss_describer_name(i); i++)
        if (!index--)
            return ss_describer_name(i);
    for (size_t i = 0; i < COUNT; i++)
        if (OBSERVERS[i].name && !index--)
            return OBSERVERS[i].name;
    return NULL;
}

/* batch's digest holds this, so later names appear only when asked for. */
json_t *ss_describe_settings(const DescribeSettings *settings) {
    if (!*settings->names)
        return json_null();
    json_t *object = json_pack("{sb sb sb}", "motion", false, "faces", false, "groups", false);
    for (size_t i = 0; ss_description_name(i); i++)
        if (ss_describes(settings, ss_description_name(i)))
            json_object_set_new(object, ss_description_name(i), json_true());
    if (ss_describes(settings, "motion"))
        json_object_set_new(object, "motion_sensitivity", json_real(settings->motion_sensitivity));
    if (settings->cascade) {
        g_autofree char *name = g_filename_display_basename(settings->cascade);
        json_object_set_new(object, "cascade", json_string(name));
    }
    return object;
}

bool ss_describe_saved(const Settings *settings, const shotseg_options *options, shotseg_result *result,
                       shotseg_error *error) {
    for (size_t i = 0; i < COUNT; i++)
        if (OBSERVERS[i].name && ss_describes(&settings->describe, OBSERVERS[i].name) &&
            !json_is_true(json_object_get(json_object_get(result->settings, "describe"), OBSERVERS[i].name)))
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--describe %s needs a detection, not a saved result",
                           OBSERVERS[i].name);
    const Observation job = observation(options, result);
    return !describing(settings) ||
           (ss_describe_result(&settings->describe, &job, error) && record_settings(settings, result, error));
}
