/* What `batch` tells on standard error: a live line on a terminal, and a line a minute in a log. */
#pragma once

#include "tools/batch/run.h"

typedef struct {
    bool terminal;
    double shown;
} BatchProgress;

BatchListener app_batch_observer(BatchProgress *progress);

void app_batch_summary(const BatchTotals *totals, bool ended);
