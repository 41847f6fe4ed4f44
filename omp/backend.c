#include "base/clock.h"
#include "base/error.h"
#include "base/list.h"
#include "base/team.h"
#include "omp/stages.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Stages stages;
    bool timed, failed;
    double lap, seconds[STAGE_COUNT];
    char apart[64]; /* from the next thread's, by a cache line */
} ThreadStages;

typedef struct {
    BackendSettings settings;
    ThreadStages *workers;
    Kept *kept; /* a ring */
    /* The batch in hand. */
    int64_t first;
    const Picture *pictures;
    Row *rows;
    int count, run; /* `run` is how many frames a thread compares at a time, since neighbours share what they read */
    atomic_int taken;
} OmpBackend;

static void close_backend(void *state) {
    OmpBackend *backend = state;
    for (int i = 0; backend->workers && i < backend->settings.threads; i++)
        ss_stages_free(&backend->workers[i].stages);
    free(backend->workers);
    free(backend->kept);
    free(backend);
}

static void *open_backend(const BackendSettings *settings, shotseg_error *error) {
    OmpBackend *backend = calloc(1, sizeof *backend);
    if (!backend) {
        ss_out_of_memory(error);
        return NULL;
    }
    backend->settings = *settings;
    backend->settings.threads = SS_CLAMP(settings->threads, 1, BATCH_FRAMES);
    backend->workers = calloc(backend->settings.threads, sizeof *backend->workers);
    backend->kept = malloc(KEPT_FEATURES * sizeof *backend->kept);
    bool allocated = backend->workers && backend->kept;
    for (int i = 0; allocated && i < backend->settings.threads; i++) {
        backend->workers[i].timed = settings->stage_seconds;
        allocated = ss_stages_allocate(&backend->workers[i].stages, settings->profile->size);
    }
    if (allocated)
        return backend;
    close_backend(backend);
    ss_out_of_memory(error);
    return NULL;
}

static void start_clock(ThreadStages *worker) {
    if (worker->timed)
        worker->lap = ss_now();
}

static void finished(ThreadStages *worker, Stage stage) {
    const double started = worker->lap;
    start_clock(worker);
    worker->seconds[stage] += worker->lap - started;
}

static bool find_contours(const BackendSettings *settings, ThreadStages *worker, const uint8_t *luma) {
    const int width = settings->profile->size.width, height = settings->profile->size.height;
    Stages *stages = &worker->stages;
    if (settings->edges.find) {
        const EdgeJob job = {luma, 0, stages->directions, width, height, .count = 1};
        return settings->edges.find(settings->edges.user, &job);
    }
    ss_omp_gaussian(luma, width, height, stages->smooth);
    finished(worker, STAGE_GAUSSIAN);
    ss_omp_gradient(stages->smooth, width, height, stages->magnitude);
    finished(worker, STAGE_GRADIENT);
    ss_omp_suppress(stages, width, height, settings->profile->edge_threshold);
    return true;
}

static bool extract(const BackendSettings *settings, ThreadStages *worker, const uint8_t *picture, Kept *kept) {
    const Profile *profile = settings->profile;
    Features *features = &kept->features;
    start_clock(worker);
    if (!find_contours(settings, worker, picture))
        return false;
    finished(worker, STAGE_SUPPRESSION);
    features->sums = (FrameSums){0};
    ss_omp_compact(&worker->stages, profile->size.width, profile->size.height);
    finished(worker, STAGE_COMPACTION);
    if (settings->published_table)
        ss_omp_published_orientation(&worker->stages, profile->size.width, features);
    else
        ss_omp_orientation(&worker->stages, profile->points_per_direction, features);
    finished(worker, STAGE_ORIENTATION);
    ss_omp_histogram(picture, profile->size.width * profile->size.height, features);
    finished(worker, STAGE_HISTOGRAM);
    ss_omp_window(profile, kept);
    finished(worker, STAGE_CORRELATION);
    if (profile->displacement_distance) {
        ss_omp_displacement(&worker->stages, features);
        finished(worker, STAGE_DISPLACEMENT);
    }
    if (profile->thumbnails) {
        ss_omp_thumbnail(picture, features);
        ss_omp_arrange(kept);
        finished(worker, STAGE_THUMBNAIL);
    }
    return true;
}

static Kept *kept(const OmpBackend *backend, int64_t frame) {
    return &backend->kept[SS_MAX(frame, 0) % KEPT_FEATURES];
}

/* The ring is cleared as it is first used, since a short video touches little of it. Its padding must be zero. */
static Kept *kept_to_fill(const OmpBackend *backend, int64_t frame) {
    if (frame < KEPT_FEATURES)
        memset(kept(backend, frame), 0, sizeof(Kept));
    return kept(backend, frame);
}

static void compare(const OmpBackend *backend, ThreadStages *worker, int64_t frame, Row *row) {
    const Profile *profile = backend->settings.profile;
    const Kept *later = kept(backend, frame);
    start_clock(worker);
    *row = (Row){.frame = later->features.sums};
    for (int i = 0; i < profile->distance_count; i++)
        ss_omp_correlate(profile, kept(backend, frame - profile->distances[i]), later, &row->pairs[i]);
    finished(worker, STAGE_CORRELATION);
    if (profile->displacement_distance) {
        ss_omp_displace(&kept(backend, frame - profile->displacement_distance)->features, &later->features,
                        row->displacement);
        finished(worker, STAGE_DISPLACEMENT);
    }
    for (int i = 0; profile->thumbnails && i < profile->distance_count; i++) {
        const Kept *earlier = kept(backend, frame - profile->distances[i]);
        ss_omp_compare(earlier, kept(backend, frame - profile->distances[i] / 2), later, &row->pairs[i]);
        ss_omp_match(&earlier->features.thumbnail, &later->features.thumbnail, &row->pairs[i]);
        finished(worker, STAGE_COMPARISON);
    }
}

/* A stage's share of the elapsed time is its share of the threads' time. */
static void report_times(OmpBackend *backend, double elapsed) {
    double busy[STAGE_COUNT] = {0}, total = 0;
    for (int i = 0; i < backend->settings.threads; i++)
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            busy[stage] += backend->workers[i].seconds[stage];
            total += backend->workers[i].seconds[stage];
            backend->workers[i].seconds[stage] = 0;
        }
    for (int stage = 0; total > 0 && stage < STAGE_COUNT; stage++)
        backend->settings.stage_seconds[stage] += elapsed * busy[stage] / total;
}

static void extract_some(void *state, int index) {
    OmpBackend *backend = state;
    ThreadStages *worker = &backend->workers[index];
    for (int i; (i = backend->taken++) < backend->count;)
        worker->failed |= !extract(&backend->settings, worker, backend->pictures[i].pixels,
                                   kept_to_fill(backend, backend->first + i));
}

static void compare_some(void *state, int index) {
    OmpBackend *backend = state;
    for (int from; (from = atomic_fetch_add(&backend->taken, backend->run)) < backend->count;)
        for (int i = from; i < SS_MIN(from + backend->run, backend->count); i++)
            compare(backend, &backend->workers[index], backend->first + i, &backend->rows[i]);
}

static bool measure(void *state, int64_t first, const Picture *pictures, int count, Row *rows, shotseg_error *error) {
    OmpBackend *backend = state;
    const BackendSettings *settings = &backend->settings;
    const double started = ss_now();
    const int threads = SS_CLAMP(count, 1, settings->threads);
    backend->first = first;
    backend->pictures = pictures;
    backend->rows = rows;
    backend->count = count;
    backend->run = SS_CLAMP(count / threads / 2, 1, 8);
    for (int phase = 0; phase < 2; phase++) {
        backend->taken = 0;
        ss_run_together(settings->team, (Tasks){phase ? compare_some : extract_some, backend, threads});
    }
    if (settings->stage_seconds)
        report_times(backend, ss_now() - started);
    for (int i = 0; i < threads; i++)
        if (backend->workers[i].failed)
            return ss_out_of_memory(error);
    return true;
}

static bool inspect(void *state, Picture picture, Stages *stages, Features *features, shotseg_error *error) {
    ThreadStages worker = {.stages = *stages};
    OmpBackend *backend = state;
    const bool extracted = extract(&backend->settings, &worker, picture.pixels, kept_to_fill(backend, 0));
    *features = backend->kept->features;
    *stages = worker.stages;
    if (!extracted)
        return ss_out_of_memory(error);
    return true;
}

const Backend OMP_BACKEND = {"omp", open_backend, measure, inspect, close_backend};
