/* Puts one of the other edge detectors in Canny's place in the segmentation. */
#pragma once

#include "compute/backend.h"
#include "vision/edges/edges.h"

/* Zeroed for EDGES_CANNY. `device` is the GPU that the segmentation may use. */
EdgeFilter ss_edge_filter_open(EdgeMethod method, int device);

/* Call this only after closing the context that used the filter. */
void ss_edge_filter_close(EdgeFilter *filter);
