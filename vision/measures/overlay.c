#include "vision/measures/overlay.h"

#include "base/list.h"

#include <string.h>

enum {
    LEAST_STROKES = 2,
    /* Per cent of a cell's edges. In moving leaves or a fence, a few meet other edges by chance. */
    LEAST_LASTING = 70,
};

/* An edge may cover several places. */
static int count_edges(uint32_t places) {
    return __builtin_popcount(places & ~(places << 1));
}

static bool holds_lettering(CellEdges now, CellEdges lasting) {
    if (!lasting.rising || !lasting.falling)
        return false;
    if (count_edges(lasting.rising) < LEAST_STROKES || count_edges(lasting.falling) < LEAST_STROKES)
        return false;
    const int all = __builtin_popcount(now.rising | now.falling);
    return 100 * __builtin_popcount(lasting.rising | lasting.falling) >= LEAST_LASTING * all;
}

double ss_overlay_share(OverlayFinder *finder, const RowScan *scan) {
    if (scan->cell_count != finder->cell_count) /* the picture has changed its size */
        finder->seen = 0;
    finder->cell_count = scan->cell_count;
    memcpy(finder->scans[finder->seen++ % LASTING_SCANS], scan->cells, scan->cell_count * sizeof(CellEdges));
    int covered = 0;
    for (int cell = 0; cell < scan->cell_count; cell++) {
        CellEdges lasting = scan->cells[cell];
        for (int i = 0; lasting.rising && i < SS_MIN(finder->seen, LASTING_SCANS); i++) {
            lasting.rising &= finder->scans[i][cell].rising;
            lasting.falling &= finder->scans[i][cell].falling;
        }
        covered += holds_lettering(scan->cells[cell], lasting);
    }
    return (double)covered / scan->cell_count;
}
