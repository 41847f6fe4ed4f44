/* A thumbnail's detail over its local contrast, which light and colour leave alone. */
#pragma once

#include "compute/row.h"

typedef struct {
    int16_t values[THUMB_HEIGHT][THUMB_WIDTH]; /* from -127 to 127 */
} Pattern;

void ss_omp_pattern(const uint8_t *luma, Pattern *pattern);
