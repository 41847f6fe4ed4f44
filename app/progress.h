/* A progress bar on standard error, drawn only on a terminal. */
#pragma once

#include "shotseg.h"

typedef struct {
    double started, drawn;
} ProgressBar;

ProgressBar app_progress_start(void);

/* `total` may be 0 if unknown. `unit` is a plural such as "frames". */
void app_progress_show(ProgressBar *bar, int64_t done, int64_t total, const char *unit);

void app_progress_clear(ProgressBar *bar);
