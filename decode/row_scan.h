/* What a few rows of a frame show at the video's own resolution, which the reduced picture has lost: how blurred the
 * frame is, and where its strong edges lie.
 *
 * About five frames a second are scanned, on the thread that decoded them. Of a frame in device memory, only those rows
 * are copied to the host, so every decoder gets the same scan from the same code. */
#pragma once

#include "compute/gpu.h"
#include "decode/timeline.h"

#include <libavutil/buffer.h>

enum { SCANS_A_SECOND = 5, MOST_SCANNED_ROWS = 72, MOST_CELLS_IN_ROW = 32 };

/* A stretch of a row, about a twelfth as long as the picture's shorter side. A bit stands for each of 32 places. */
typedef struct {
    uint32_t rising, falling; /* where the luminance steps up, and down, by a quarter of its range */
} CellEdges;

typedef struct {
    float blur; /* from 0, for edges one pixel wide, to 1, for a picture without edges */
    int cell_count;
    CellEdges cells[]; /* row after row */
} RowScan;

/* Whether a frame is one of those that are scanned. It depends on that frame alone, so that threads agree. */
bool ss_scan_is_due(const Stamp *stamp, const shotseg_video *video);

/* A buffer that holds a RowScan. `queue` is NULL for an image in host memory. NULL if memory or the GPU failed. */
AVBufferRef *ss_scan_rows(const Image *image, GpuQueue *queue);
