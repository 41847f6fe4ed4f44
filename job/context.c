#include "job/context.h"

#include "base/cpus.h"
#include "base/error.h"
#include "base/list.h"
#include "decode/kept/short_file.h"
#include "job/public_call.h"
#include "vision/edges/edge_filter.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool ss_copy_sized(void *whole, size_t whole_size, const void *callers, shotseg_error *error) {
    const size_t size = *(const size_t *)callers;
    if (size < sizeof size || size > 4096)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a struct's size is not set: start it with its _INIT macro");
    for (size_t i = whole_size; i < size; i++)
        if (((const char *)callers)[i])
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a setting is used that libshotseg %s lacks",
                           SHOTSEG_VERSION);
    memcpy(whole, callers, SS_MIN(size, whole_size));
    *(size_t *)whole = whole_size;
    return true;
}

/* Only the forking thread lives on in a child, and libgomp would wait there for the others. */
static void before_fork(void) {
    omp_pause_resource_all(omp_pause_hard);
}

static void watch_forks(void) {
    pthread_atfork(before_fork, NULL, NULL);
}

/* A forked child cannot use its parent's CUDA, or even free it. */
static void leave_parents_gpu(shotseg_context *context) {
    if (context->process != getpid())
        context->cuda = NULL;
    context->process = getpid();
}

static void unload(shotseg_context *context) {
    leave_parents_gpu(context);
    if (context->cuda)
        CUDA_BACKEND.close(context->cuda);
    ss_edge_filter_close(&context->edges);
    ss_model_free(&context->model);
    context->cuda = NULL;
    context->profile = NULL;
    context->model = (Model){0};
}

static bool load(shotseg_context *context, shotseg_error *error) {
    const shotseg_options *options = &context->options;
    if (!ss_model_load(&context->model, options->model, options->profile, error))
        return false;
    context->profile = ss_model_profile(&context->model);
    context->edges = ss_edge_filter_open(context->settings.edges, options->device);
    return true;
}

bool shotseg_prepare(shotseg_context *context, shotseg_error *error) {
    PUBLIC_CALL;
    if (!context)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the context is NULL");
    leave_parents_gpu(context);
    if (context->ready)
        return true;
    if (!ss_settings_check(&context->settings, &context->options, error))
        return false;
    if (!ss_describe_check(&context->settings.describe, error))
        return false;
    if (!context->options.threads)
        context->options.threads = ss_usable_cpus();
    if (!context->profile && !load(context, error))
        return false;
    context->ready = true;
    return true;
}

/* The caller's string need not outlive shotseg_open. */
static bool keep_model_path(shotseg_context *context, shotseg_error *error) {
    const char **path = &context->settings.detect.model;
    if (!*path)
        return true;
    char *copy = strdup(*path);
    if (!copy)
        return ss_out_of_memory(error);
    context->texts[ss_option_index(ss_option_named("model"))] = copy;
    *path = copy;
    return true;
}

shotseg_context *ss_context_open(const Settings *settings, shotseg_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    shotseg_context *context = calloc(1, sizeof *context);
    if (!context) {
        ss_out_of_memory(error);
        return NULL;
    }
    context->settings = *settings;
    if (!keep_model_path(context, error))
        goto failed;
    if (!shotseg_prepare(context, error))
        goto failed;
    return context;
failed:
    shotseg_close(context);
    return NULL;
}

shotseg_context *shotseg_open(const shotseg_options *options, shotseg_error *error) {
    Settings settings = DEFAULT_SETTINGS;
    if (options && !ss_copy_sized(&settings.detect, sizeof settings.detect, options, error))
        return NULL;
    return ss_context_open(&settings, error);
}

bool shotseg_set(shotseg_context *context, const char *name, const char *value, shotseg_error *error) {
    PUBLIC_CALL;
    if (!context || !name)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the context or the option's name is NULL");
    const Option *option = ss_option_named(name);
    if (!option)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "there is no option '%s'", name);
    char *text = value ? strdup(value) : NULL;
    if (value && !text)
        return ss_out_of_memory(error);

    Settings settings = context->settings;
    ss_settings_set(&settings, option, NULL, NULL); /* or a list would add to the last one */
    if (!ss_settings_set(&settings, option, text, error)) {
        free(text);
        return false;
    }
    context->settings = settings;
    context->ready = false;
    free(context->texts[ss_option_index(option)]);
    context->texts[ss_option_index(option)] = text;
    if (option->flags & RELOADS_MODEL)
        unload(context);
    return true;
}

const char *shotseg_get(const shotseg_context *context, const char *name) {
    return context && name ? ss_option_given(&context->settings, name) : NULL;
}

void shotseg_close(shotseg_context *context) {
    PUBLIC_CALL;
    if (!context)
        return;
    unload(context);
    if (context->holds_kept_decoders)
        ss_kept_decoders_release();
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        free(context->texts[i]);
    free(context);
}

Progress ss_context_watch(const shotseg_context *context, const char *unit) {
    return (Progress){context->options.on_progress, context->options.user, unit};
}

void ss_log(const shotseg_context *context, const char *format, ...) {
    if (!context->options.on_log)
        return;
    char message[sizeof(shotseg_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context->options.on_log(context->options.user, message);
}

void *ss_context_cuda(shotseg_context *context, shotseg_error *error) {
    const BackendSettings settings = {context->profile, context->options.threads, .device = context->options.device,
                                      .edges = context->edges};
    if (!context->cuda)
        context->cuda = CUDA_BACKEND.open(&settings, error);
    return context->cuda;
}

void shotseg_quiet(void) {
    av_log_set_level(AV_LOG_QUIET);
}

const char *shotseg_version(void) {
    return SHOTSEG_VERSION;
}
