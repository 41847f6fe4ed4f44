/* Finds lasting text and logos: crowds of strong edges that stay exactly in place while time passes. */
#pragma once

#include "decode/row_scan.h"

enum { LASTING_SCANS = 4 }; /* in which an edge must be seen, one after the other */

/* Starts zeroed. */
typedef struct {
    int cell_count;
    int seen;                                                              /* scans of that many cells */
    CellEdges scans[LASTING_SCANS][MOST_SCANNED_ROWS * MOST_CELLS_IN_ROW]; /* a ring */
} OverlayFinder;

/* Takes the next scan, and returns the share of its cells that lie under text or a logo. */
double ss_overlay_share(OverlayFinder *finder, const RowScan *scan);
