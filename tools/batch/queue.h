/* Sources that wait their turn, kept in a nameless temporary file so that memory does not grow with them. */
#pragma once

#include "tools/batch/sources.h"

typedef struct {
    FILE *file;
    int64_t count; /* of those not yet taken */
    bool reading;
} Queue;

/* All are added before the first is taken. */
bool ss_queue_add(Queue *queue, const SourceFile *source, shotseg_error *error);
bool ss_queue_take(Queue *queue, SourceFile *source, shotseg_error *error);
void ss_queue_close(Queue *queue);
