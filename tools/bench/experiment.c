#include "tools/bench/experiment.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/list.h"
#include "base/progress.h"
#include "compute/backend.h"
#include "compute/gpu.h"

#include <glib.h>
#include <math.h>

/* The published algorithm takes up to a second a frame on one core. */
enum { SERIAL_FRAMES = 2, MOST_VARIANTS = 16 };

typedef struct {
    char name[32];
    const Backend *backend;
    int threads;
    bool published;
} Variant;

typedef struct {
    double elapsed, stages[STAGE_COUNT];
} Round;

/* The rows and the result that every variant of one workload must reproduce. */
typedef struct {
    Row *rows;
    int frames;
    shotseg_result *result;
    bool agreed;
} Agreement;

static json_t *cpu_name(void) {
    g_autofree char *processors = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &processors, NULL, NULL))
        return json_string("unknown");
    const char *line = strstr(processors, "model name");
    const char *colon = line ? strstr(line, ": ") : NULL;
    if (!colon)
        return json_string("unknown");
    return json_stringn(colon + 2, strcspn(colon + 2, "\n"));
}

json_t *ss_describe_hardware(const Experiment *experiment, shotseg_error *error) {
    GpuInfo gpu;
    const char *gpu_name = NULL;
    if (experiment->gpu) {
        if (!ss_gpu_start(experiment->options.device, &gpu, error))
            return NULL;
        gpu_name = gpu.name;
    }
    return json_pack("{so si ss?}", "cpu", cpu_name(), "threads", experiment->options.threads, "gpu", gpu_name);
}

static int list_variants(const Experiment *experiment, Variant *variants) {
    const bool paper = experiment->options.profile == SHOTSEG_PROFILE_PAPER;
    const int most = experiment->options.threads;
    int count = 0;
    if (experiment->cpu && paper)
        variants[count++] = (Variant){"serial, as published", &OMP_BACKEND, 1, true};
    for (int threads = 1; experiment->cpu && threads < 2 * most; threads *= 2) {
        variants[count] = (Variant){"", &OMP_BACKEND, SS_MIN(threads, most)};
        snprintf(variants[count].name, sizeof variants->name, "OpenMP x%d", variants[count].threads);
        count++;
    }
    if (experiment->gpu && paper)
        variants[count++] = (Variant){"CUDA, as published", &CUDA_BACKEND, most, true};
    if (experiment->gpu)
        variants[count++] = (Variant){"CUDA", &CUDA_BACKEND, most};
    return count;
}

static bool measure_all(const Variant *variant, void *state, const Workload *workload, size_t bytes, int frames,
                        Row *rows, shotseg_error *error) {
    for (int first = 0; first < frames; first += BATCH_FRAMES) {
        const int count = SS_MIN(BATCH_FRAMES, frames - first);
        Picture pictures[BATCH_FRAMES];
        for (int i = 0; i < count; i++)
            pictures[i] = (Picture){workload->pictures + (first + i) * bytes};
        if (!variant->backend->measure(state, first, pictures, count, rows + first, error))
            return false;
    }
    return true;
}

static bool time_rounds(const Experiment *experiment, const Variant *variant, const Workload *workload, int frames,
                        Row *rows, Round *rounds, shotseg_error *error) {
    const shotseg_options *options = &experiment->options;
    const Profile *profile = ss_profile(options->profile);
    const size_t bytes = ss_picture_bytes(profile->size);
    Round round = {0}; /* the backend adds each stage's time to it */
    void *state =
        variant->backend->open(&(BackendSettings){profile, variant->threads, options->device,
                                                  .stage_seconds = round.stages, .published_table = variant->published},
                               error);
    if (!state)
        return false;
    const Progress watch = {options->on_progress, options->user};
    bool timed = false;
    /* An untimed round starts the threads or loads the kernels. */
    if (!measure_all(variant, state, workload, bytes, SS_MIN(frames, variant->threads), rows, error))
        goto done;
    for (int i = 0; i < experiment->rounds; i++) {
        if (!ss_progress(&watch, 0, 0, error))
            goto done;
        round = (Round){0};
        const double started = ss_now();
        if (!measure_all(variant, state, workload, bytes, frames, rows, error))
            goto done;
        round.elapsed = ss_now() - started;
        rounds[i] = round;
    }
    timed = ss_progress(&watch, 0, 0, error);
done:
    variant->backend->close(state);
    return timed;
}

static bool same_transitions(const shotseg_result *a, const shotseg_result *b) {
    for (size_t i = 0; i < shotseg_result_transition_count(a); i++) {
        const shotseg_transition *ours = shotseg_result_transition(a, i), *theirs = shotseg_result_transition(b, i);
        if (!theirs || ours->start.pts != theirs->start.pts || ours->end.frame != theirs->end.frame ||
            ours->type != theirs->type)
            return false;
    }
    return shotseg_result_transition_count(a) == shotseg_result_transition_count(b);
}

shotseg_result *ss_time_detection(const shotseg_options *options, const char *path, double *rate,
                                  shotseg_error *error) {
    const double started = ss_now();
    shotseg_context *context = shotseg_open(options, error);
    if (!context)
        return NULL;
    shotseg_result *result = shotseg_detect(context, path, error);
    shotseg_close(context);
    if (result)
        *rate = (double)shotseg_result_video(result)->frames / (ss_now() - started);
    return result;
}

/* Frames a second; negative on failure. */
static double time_whole_file(const Experiment *experiment, const Variant *variant, const char *path,
                              Agreement *agreement, shotseg_error *error) {
    shotseg_options options = experiment->options;
    options.backend = variant->backend == &CUDA_BACKEND ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP;
    options.threads = variant->threads;
    double rate;
    shotseg_result *result = ss_time_detection(&options, path, &rate, error);
    if (!result)
        return -1;
    if (agreement->result && !same_transitions(agreement->result, result))
        agreement->agreed = false;
    shotseg_result_free(agreement->result);
    agreement->result = result;
    return rate;
}

static int by_elapsed(const void *a, const void *b) {
    const double difference = ((const Round *)a)->elapsed - ((const Round *)b)->elapsed;
    return (difference > 0) - (difference < 0);
}

static void compare_rows(Agreement *agreement, const Row *rows, int frames) {
    agreement->agreed &= memcmp(agreement->rows, rows, SS_MIN(frames, agreement->frames) * sizeof *rows) == 0;
    if (frames > agreement->frames) {
        memcpy(agreement->rows, rows, frames * sizeof *rows);
        agreement->frames = frames;
    }
}

static json_t *run_variant(const Experiment *experiment, const Variant *variant, const Workload *workload,
                           Agreement *agreement, shotseg_error *error) {
    const bool serial = variant->published && variant->backend == &OMP_BACKEND;
    const int frames = serial ? SS_MIN(workload->frames, SERIAL_FRAMES) : workload->frames, count = experiment->rounds;
    g_autofree Row *rows = g_new0(Row, frames);
    g_autofree Round *rounds = g_new0(Round, count);
    if (!time_rounds(experiment, variant, workload, frames, rows, rounds, error))
        return NULL;
    compare_rows(agreement, rows, frames);
    const bool has_file = workload->path && !variant->published;
    double file_rate = 0;
    if (has_file)
        file_rate = time_whole_file(experiment, variant, workload->path, agreement, error);
    if (file_rate < 0)
        return NULL;

    qsort(rounds, count, sizeof *rounds, by_elapsed);
    const Round *median = &rounds[count / 2];
    double pairings = 0;
    for (int i = 0; i < frames; i++)
        pairings += rows[i].frame.pairings;
    json_t *stages = json_object();
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        json_object_set_new(stages, ss_stage_name(stage), json_real(median->stages[stage] / frames * 1e6));
    return json_pack("{ss ss si sb si so sf sf sf so}", "name", variant->name, "backend", variant->backend->name,
                     "threads", variant->threads, "published", variant->published, "frames", frames,
                     "stage_microseconds", stages, "frames_per_second", frames / median->elapsed, "spread",
                     (rounds[count - 1].elapsed - rounds[0].elapsed) / median->elapsed, "pairings_per_second",
                     pairings / fmax(median->stages[STAGE_ORIENTATION], 1e-9), "file_frames_per_second",
                     has_file ? json_real(file_rate) : json_null());
}

/* A variant's speed-up is relative to one thread of OpenMP, as in the paper's Table 5. */
static void add_speedups(json_t *variants) {
    double base = 0;
    size_t i;
    json_t *variant;
    json_array_foreach(variants, i, variant) {
        if (base == 0 && json_is_false(json_object_get(variant, "published")))
            base = json_real_value(json_object_get(variant, "frames_per_second"));
    }
    json_array_foreach(variants, i, variant) {
        json_object_set_new(variant, "speedup",
                            json_real(json_real_value(json_object_get(variant, "frames_per_second")) / base));
    }
}

json_t *ss_run_experiment(const Experiment *experiment, const Workload *workload, shotseg_error *error) {
    Variant variants[MOST_VARIANTS];
    const int count = list_variants(experiment, variants);
    g_autofree Row *rows = g_new0(Row, workload->frames);
    Agreement agreement = {rows, .agreed = true};
    json_t *timings = json_array();
    for (int i = 0; i < count; i++) {
        json_t *timing = run_variant(experiment, &variants[i], workload, &agreement, error);
        if (!timing) {
            shotseg_result_free(agreement.result);
            json_decref(timings);
            return NULL;
        }
        json_array_append_new(timings, timing);
    }
    shotseg_result_free(agreement.result);
    add_speedups(timings);
    double points = 0, pairings = 0;
    for (int i = 0; i < workload->frames; i++) {
        points += rows[i].frame.points;
        pairings += rows[i].frame.pairings;
    }
    g_autofree char *name = g_utf8_make_valid(workload->name, -1);
    return json_pack("{ss si sf sf sb so}", "name", name, "frames", workload->frames, "points",
                     round(points / workload->frames), "pairings", round(pairings / workload->frames), "agreed",
                     agreement.agreed, "variants", timings);
}
