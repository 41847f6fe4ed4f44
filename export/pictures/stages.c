#include "export/pictures/stages.h"

#include "export/pictures/diagrams.h"
#include "vision/edges/edge_filter.h"
#include "vision/edges/inspect.h"
#include "vision/pictures.h"

#include <glib.h>

enum { FRAME, REDUCED, MEDIAN, REPAIRED, SMOOTH, GRADIENT, PEAKS, CONTOURS, TABLE, HISTOGRAM, COLUMNS, ROWS };

const char *const STAGE_FILES[STAGE_PICTURES] = {
    "01-frame.png",          "02-reduced.png",       "03-median.png",   "04-repaired.png",          "05-smooth.png",
    "06-gradient.png",       "07-peaks.png",         "08-contours.png", "09-orientation-table.png", "10-histogram.png",
    "11-displacement-x.png", "12-displacement-y.png"};

static const float STEEP = 32; /* the gradient that is drawn white, in gray levels per pixel */

typedef struct {
    EdgeMethod method;
    shotseg_profile profile;
    Bitmap *sheets;
    Extent size;
    float values[MAX_ANALYSIS_WIDTH * MAX_ANALYSIS_HEIGHT];
} StageDrawing;

/* Fills inspect->values from an expression of `i`, for arrays of any type. */
#define VALUES(inspect, count, expression)              \
    ({                                                  \
        for (size_t i = 0; i < (size_t)(count); i++)    \
            (inspect)->values[i] = (float)(expression); \
        (inspect)->values;                              \
    })

#define DRAW_PLANE(inspect, sheet, expression, white)                                            \
    ss_draw_levels(VALUES(inspect, area_of((inspect)->size), expression), (inspect)->size.width, \
                   (inspect)->size.height, white, &(inspect)->sheets[sheet])

static bool draw_canny(StageDrawing *inspect, const Stages *stages) {
    return DRAW_PLANE(inspect, SMOOTH, stages->smooth[i] / 16.0, 255) &&
           DRAW_PLANE(inspect, GRADIENT, sqrt(stages->magnitude[i]) / 32, STEEP);
}

static bool draw_other_edges(StageDrawing *inspect, const uint8_t *luma) {
    Runner runner;
    EdgePlanes planes;
    const bool drawn =
        ss_runner_open(&runner, &(shotseg_options){.backend = SHOTSEG_BACKEND_OMP, .threads = 1}, false, NULL) &&
        ss_find_edges(&runner, inspect->method, luma, inspect->size, 1, &planes, NULL) &&
        (!planes.median || (DRAW_PLANE(inspect, MEDIAN, planes.median[i], 255) &&
                            DRAW_PLANE(inspect, REPAIRED, planes.repaired[i], 255))) &&
        (inspect->method == EDGES_GABOR || DRAW_PLANE(inspect, SMOOTH, planes.smooth[i], 255)) &&
        DRAW_PLANE(inspect, GRADIENT, planes.magnitude[i], STEEP) &&
        DRAW_PLANE(inspect, PEAKS, planes.peaks[i], STRONG_PEAK);
    ss_runner_close(&runner);
    return drawn;
}

/* The root of each count keeps the table's few high peaks from hiding the rest. */
static bool draw_table(StageDrawing *inspect, const Features *features) {
    const uint32_t *counts = (const uint32_t *)features->table;
    const float *roots = VALUES(inspect, TABLE_CELLS, sqrt(counts[i]));
    float highest = 1;
    for (int i = 0; i < TABLE_CELLS; i++)
        highest = fmaxf(highest, roots[i]);
    return ss_draw_levels(roots, DIRECTIONS, DIRECTIONS, highest, &inspect->sheets[TABLE]);
}

static bool draw_displacement(StageDrawing *inspect, const Features *features, int axis) {
    const int count = axis ? inspect->size.height : inspect->size.width;
    return ss_draw_bars(VALUES(inspect, count, features->displacement[axis][i]), count,
                        &inspect->sheets[COLUMNS + axis]);
}

static bool draw_stages(StageDrawing *inspect, const Inspection *found) {
    const Extent size = inspect->size = (Extent){found->size.width, found->size.height};
    const Features *features = &found->features;
    return DRAW_PLANE(inspect, REDUCED, found->picture[i], 255) &&
           (inspect->method == EDGES_CANNY ? draw_canny(inspect, &found->stages)
                                           : draw_other_edges(inspect, found->picture)) &&
           ss_draw_directions(VALUES(inspect, area_of(size), found->stages.directions[i]), size.width, size.height,
                              DIRECTIONS, &inspect->sheets[CONTOURS]) &&
           draw_table(inspect, features) &&
           ss_draw_bars(VALUES(inspect, HISTOGRAM_BINS, features->histogram[i]), HISTOGRAM_BINS,
                        &inspect->sheets[HISTOGRAM]) &&
           (!ss_profile(inspect->profile)->displacement_distance ||
            (draw_displacement(inspect, features, 0) && draw_displacement(inspect, features, 1)));
}

bool ss_draw_stages(const Reader *reader, shotseg_profile profile, EdgeMethod method, Bitmap pictures[STAGE_PICTURES],
                    shotseg_error *error) {
    g_autofree StageDrawing *inspect = g_new(StageDrawing, 1);
    *inspect = (StageDrawing){method, profile, pictures};
    EdgeFilter filter = ss_edge_filter_open(method, 0);
    Inspection *found = ss_inspect(reader->frame, profile, filter.find ? &filter : NULL, error);
    if (!found)
        ss_name_file(error, reader->input.path);
    const bool drawn = found && ss_reader_picture(reader, 0, &pictures[FRAME], error) &&
                       (draw_stages(inspect, found) || ss_out_of_memory(error));
    ss_inspection_free(found);
    ss_edge_filter_close(&filter);
    return drawn;
}
