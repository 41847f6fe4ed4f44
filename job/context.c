#include "job/context.h"

#include "base/cpus.h"
#include "base/error.h"
#include "base/list.h"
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

bool shotseg_prepare(shotseg_context *context, shotseg_error *error) {
    if (!context)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the context is NULL");
    leave_parents_gpu(context);
    if (context->ready)
        return true;
    const Settings *settings = &context->settings;
    shotseg_options *options = &context->options;
    if (!ss_settings_check(settings, options, error) ||
        (ss_describing(&settings->describe) && !ss_describe_check(&settings->describe, error)))
        return false;
    options->threads = options->threads ? options->threads : ss_usable_cpus();
    if (!context->profile) {
        if (!ss_model_load(&context->model, options->model, options->profile, error))
            return false;
        context->profile = ss_model_profile(&context->model);
        context->edges = ss_edge_filter_open(settings->edges, options->device);
    }
    return context->ready = true;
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
    const char *model = settings->detect.model; /* the caller's string need not outlive this call */
    context->settings.detect.model = context->texts[ss_option_index(ss_option_named("model"))] =
        model ? strdup(model) : NULL;
    if ((!model || context->settings.detect.model || ss_out_of_memory(error)) && shotseg_prepare(context, error))
        return context;
    shotseg_close(context);
    return NULL;
}

shotseg_context *shotseg_open(const shotseg_options *options, shotseg_error *error) {
    Settings settings = DEFAULT_SETTINGS;
    return !options || ss_copy_sized(&settings.detect, sizeof settings.detect, options, error)
               ? ss_context_open(&settings, error)
               : NULL;
}

bool shotseg_set(shotseg_context *context, const char *name, const char *value, shotseg_error *error) {
    const Option *option = name ? ss_option_named(name) : NULL;
    if (!context || !option)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "there is no context, or no option '%s'", name ? name : "");
    char *text = value ? strdup(value) : NULL;
    Settings settings = context->settings;
    if ((value && !text && !ss_out_of_memory(error)) || !ss_settings_set(&settings, option, NULL, error) ||
        !ss_settings_set(&settings, option, text, error)) {
        free(text);
        return false;
    }
    context->settings = settings;
    context->ready = false;
    free(context->texts[ss_option_index(option)]);
    context->texts[ss_option_index(option)] = text;
    if (option->flags & RESTARTS)
        unload(context);
    return true;
}

void shotseg_close(shotseg_context *context) {
    if (!context)
        return;
    unload(context);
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
    const BackendSettings settings = {context->profile, .device = context->options.device, .edges = context->edges};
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
