#include "app/status.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_int stop_signal;
static _Thread_local bool is_main_thread;

void app_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
    fprintf(stderr, "%sshotseg: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", line);
}

void app_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app_say("warning: %s", line);
}

void app_show_remark(void *unused, const char *message) {
    (void)unused;
    app_say("warning: %s", message);
}

int app_failure(const shotseg_error *error) {
    if (stop_signal)
        return STATUS_SIGNAL + stop_signal;
    app_say("%s", error->message);
    return error->status == SHOTSEG_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}

static void end_now(int number) {
    (void)number;
    _exit(STATUS_SIGNAL + stop_signal);
}

/* A read from a stalled pipe or disk cannot be cancelled, hence the alarm. */
static void ask_to_stop(int number) {
    if (atomic_exchange(&stop_signal, number))
        return;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_now}, NULL);
    alarm(3);
}

void app_catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    is_main_thread = true;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(numbers[i], &(struct sigaction){.sa_handler = ask_to_stop, .sa_flags = SA_RESTART}, NULL);
    }
}

int app_stop_signal(void) {
    return stop_signal;
}

bool app_on_main_thread(void) {
    return is_main_thread;
}
