/* Gathers pictures into the memory from which a device reads them. */
#pragma once

#include "compute/picture.h"

/* Copies them one after another to `staged`, on at most so many threads. One core copies far slower than a GPU reads.
 */
void ss_stage_pictures(const Picture *pictures, int count, size_t picture_bytes, int threads, uint8_t *staged);
