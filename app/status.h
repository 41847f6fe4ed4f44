/* Exit statuses, messages and signals. */
#pragma once

#include "shotseg.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_DAMAGED, STATUS_SOME_FAILED, STATUS_SIGNAL = 128 };

/* One line on standard error, after the program's name. */
void app_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

void app_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* An on_log callback. */
void app_show_remark(void *unused, const char *message);

/* Prints the error, unless a signal caused it, and returns the exit status. */
int app_failure(const shotseg_error *error);

/* After this, SIGINT, SIGTERM and SIGHUP ask the program to stop. It is ended if it has not within three seconds. */
void app_catch_signals(void);

/* The signal that asked the program to stop, or 0. */
int app_stop_signal(void);

/* Whether this is the thread that called app_catch_signals(). */
bool app_on_main_thread(void);
