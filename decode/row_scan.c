#include "decode/row_scan.h"

#include "base/list.h"
#include "compute/arithmetic.h"
#include "compute/vectors.h"
#include "result/shots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CELL_PLACES = 32,
    PLACES_ON_SHORTER_SIDE = 360,
    STRONG_EDGE = 64, /* gray levels; captions and logos are made to stand out by more */
    FAR = 4,          /* pixels between the two samples of a coarse difference */
    /* A padded row ends with a whole cell, and the longest distance that is looked ahead. */
    LONGEST_ROW = SHOTSEG_MAX_SIDE + CELL_PLACES * (SHOTSEG_MAX_SIDE / PLACES_ON_SHORTER_SIDE + 1) + 128,
};

bool ss_scan_is_due(const Stamp *stamp, const shotseg_video *video) {
    const double rate = ss_ratio_value(video->frame_rate), tick = ss_ratio_value(video->time_base);
    if ((double)stamp->duration * tick * SCANS_A_SECOND >= 1)
        return true;
    const double number = stamp->pts == SHOTSEG_NO_PTS ? (double)stamp->packet : (double)stamp->pts * tick * rate;
    return fmod(round(number), fmax(round(rate / SCANS_A_SECOND), 1)) == 0;
}

/* Text grows with the picture, so the lengths that find its edges do too. In pixels. */
typedef struct {
    int place_spacing, edge_length, cell_width;
    int cells; /* in a row */
} ScanGrid;

static ScanGrid grid_of(const Plane *whole) {
    const int shorter = SS_MIN(whole->width, whole->height);
    const int least_spacing = (whole->width - 1) / (MOST_CELLS_IN_ROW * CELL_PLACES) + 1;
    const int spacing = SS_MAX((shorter + PLACES_ON_SHORTER_SIDE / 2) / PLACES_ON_SHORTER_SIDE, least_spacing);
    const int cell_width = CELL_PLACES * spacing;
    return (ScanGrid){spacing, spacing + (shorter >= PLACES_ON_SHORTER_SIDE ? 2 : 1), cell_width,
                      (whole->width - 1) / cell_width + 1};
}

/* Sums of the squared differences between neighbours, and between pixels that are FAR apart. */
typedef struct {
    uint32_t fine, coarse;
} CellDetail;

VECTORISED(static, sum_detail, (const uint8_t *row, ScanGrid grid, CellDetail *details), (row, grid, details)) {
    for (int cell = 0; cell < grid.cells; cell++) {
        int fine = 0, coarse = 0;
        for (int part = 0; part < grid.place_spacing; part++, row += CELL_PLACES)
            for (int x = 0; x < CELL_PLACES; x++) {
                const int16_t near = (int16_t)(row[x + FAR / 2 + 1] - row[x + FAR / 2]);
                const int16_t far = (int16_t)(row[x + FAR] - row[x]);
                fine += near * near;
                coarse += far * far;
            }
        details[cell] = (CellDetail){(uint32_t)fine, (uint32_t)coarse};
    }
}

static CellEdges find_edges(const uint8_t *cell, ScanGrid grid) {
    CellEdges edges = {0};
    for (int place = 0; place < CELL_PLACES; place++, cell += grid.place_spacing) {
        const int step = cell[grid.edge_length] - cell[0];
        edges.rising |= (uint32_t)(step > STRONG_EDGE) << place;
        edges.falling |= (uint32_t)(step < -STRONG_EDGE) << place;
    }
    return edges;
}

/* The blur of the cells in one column, each weighted by its contrast. */
typedef struct {
    float weighted_blur, weight;
} ColumnBlur;

/* A sudden step gives FAR times as much coarse detail as fine, and an even slope FAR times more again. */
static void add_blur(ColumnBlur *column, CellDetail detail) {
    const float ratio = (float)detail.coarse / (float)SS_MAX(detail.fine, 1), weight = sqrtf((float)detail.coarse);
    column->weighted_blur += weight * SS_CLAMP((ratio - FAR) / (FAR * FAR - FAR), 0, 1);
    column->weight += weight;
}

/* The edge of a bar is sharp whatever it frames. So bars are left out, with the first column that is not flat. */
static float blur_between_bars(const ColumnBlur *columns, ScanGrid grid, int rows) {
    const float flat = (float)rows * sqrtf((float)grid.cell_width) / 2;
    int first = 0, last = grid.cells - 1;
    while (first < last && columns[first].weight < flat)
        first++;
    while (last > first && columns[last].weight < flat)
        last--;
    if (last - first >= 2) {
        first++;
        last--;
    }
    ColumnBlur sum = {0};
    for (int cell = first; cell <= last; cell++) {
        sum.weighted_blur += columns[cell].weighted_blur;
        sum.weight += columns[cell].weight;
    }
    return sum.weight > 0 ? sum.weighted_blur / sum.weight : 1;
}

/* In 8 bits, with the last pixel repeated up to `length`. */
static void read_row(const Plane *rows, int y, int length, uint8_t *row) {
    if (rows->step == 1 && !rows->shift)
        memcpy(row, rows->data + y * rows->stride, rows->width);
    else
        for (int x = 0; x < rows->width; x++)
            row[x] = (uint8_t)ss_sample(rows, x, y);
    memset(row + rows->width, ss_sample(rows, rows->width - 1, y), length - rows->width);
}

static AVBufferRef *scan_on_host(const Plane *rows, ScanGrid grid) {
    AVBufferRef *buffer = av_buffer_allocz(sizeof(RowScan) + sizeof(CellEdges) * rows->height * grid.cells);
    if (!buffer)
        return NULL;
    RowScan *scan = (RowScan *)buffer->data;
    ColumnBlur columns[MOST_CELLS_IN_ROW] = {0};
    for (int y = 0; y < rows->height; y++) {
        uint8_t row[LONGEST_ROW];
        CellDetail details[MOST_CELLS_IN_ROW];
        read_row(rows, y, grid.cells * grid.cell_width + SS_MAX(FAR, grid.edge_length), row);
        sum_detail(row, grid, details);
        for (int cell = 0; cell < grid.cells; cell++, scan->cell_count++) {
            add_blur(&columns[cell], details[cell]);
            if (details[cell].coarse > 2 * FAR * STRONG_EDGE * STRONG_EDGE) /* most cells cannot hold a few edges */
                scan->cells[scan->cell_count] = find_edges(row + (ptrdiff_t)cell * grid.cell_width, grid);
        }
    }
    scan->blur = blur_between_bars(columns, grid, rows->height);
    return buffer;
}

static AVBufferRef *scan_on_device(Plane rows, ScanGrid grid, GpuQueue *queue) {
    const size_t row_bytes = (size_t)(rows.width - 1) * rows.step + rows.bytes;
    uint8_t *copy = malloc(row_bytes * rows.height);
    AVBufferRef *scan = NULL;
    if (copy && ss_gpu_copy_rows(queue, copy, rows.data, rows.stride, row_bytes, rows.height)) {
        rows.data = copy;
        rows.stride = (ptrdiff_t)row_bytes;
        scan = scan_on_host(&rows, grid);
    }
    free(copy);
    return scan;
}

AVBufferRef *ss_scan_rows(const Image *image, GpuQueue *queue) {
    Plane rows = image->planes[image->rgb ? 1 : 0]; /* green stands in for luminance */
    const ScanGrid grid = grid_of(&rows);
    const int spacing = (rows.height - 1) / MOST_SCANNED_ROWS + 1;
    rows.data += spacing / 2 * rows.stride;
    rows.stride *= spacing;
    rows.height /= spacing;
    return queue ? scan_on_device(rows, grid, queue) : scan_on_host(&rows, grid);
}
