/* What `batch` prints on standard error. Progress is one line that is redrawn on a terminal, or a line a minute in a
 * log. */
#pragma once

#include "tools/batch/run.h"

typedef struct {
    bool terminal;
    double shown; /* when progress was last printed */
} BatchProgress;

BatchListener app_batch_observer(BatchProgress *progress);

void app_batch_summary(const BatchTotals *totals, bool ended);
