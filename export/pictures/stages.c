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
    Bitmap *pictures;
    Extent size;
    float values[MAX_ANALYSIS_WIDTH * MAX_ANALYSIS_HEIGHT];
} StageDrawing;

/* Fills drawing->values from an expression of `i`, for arrays of any type. */
#define VALUES(drawing, count, expression)              \
    ({                                                  \
        for (size_t i = 0; i < (size_t)(count); i++)    \
            (drawing)->values[i] = (float)(expression); \
        (drawing)->values;                              \
    })

#define DRAW_PLANE(drawing, stage, expression, white)                                            \
    ss_draw_levels(VALUES(drawing, area_of((drawing)->size), expression), (drawing)->size.width, \
                   (drawing)->size.height, white, &(drawing)->pictures[stage])

static bool draw_canny(StageDrawing *drawing, const Stages *stages) {
    if (!DRAW_PLANE(drawing, SMOOTH, stages->smooth[i] / 16.0, 255))
        return false;
    return DRAW_PLANE(drawing, GRADIENT, sqrt(stages->magnitude[i]) / 32, STEEP);
}

static bool draw_edge_planes(StageDrawing *drawing, const EdgePlanes *planes) {
    if (drawing->method == EDGES_HYBRID) {
        if (!DRAW_PLANE(drawing, MEDIAN, planes->median[i], 255))
            return false;
        if (!DRAW_PLANE(drawing, REPAIRED, planes->repaired[i], 255))
            return false;
    }
    if (drawing->method != EDGES_GABOR) {
        if (!DRAW_PLANE(drawing, SMOOTH, planes->smooth[i], 255))
            return false;
    }
    if (!DRAW_PLANE(drawing, GRADIENT, planes->magnitude[i], STEEP))
        return false;
    return DRAW_PLANE(drawing, PEAKS, planes->peaks[i], STRONG_PEAK);
}

static bool draw_edges(StageDrawing *drawing, const Inspection *inspection) {
    if (drawing->method == EDGES_CANNY)
        return draw_canny(drawing, &inspection->stages);
    Runner runner;
    if (!ss_runner_open(&runner, &(shotseg_options){.backend = SHOTSEG_BACKEND_OMP, .threads = 1}, false, NULL))
        return false;
    EdgePlanes planes;
    bool drawn = ss_find_edges(&runner, drawing->method, inspection->picture, drawing->size, 1, &planes, NULL);
    if (drawn)
        drawn = draw_edge_planes(drawing, &planes);
    ss_runner_close(&runner);
    return drawn;
}

/* The root of each count keeps the table's few high peaks from hiding the rest. */
static bool draw_table(StageDrawing *drawing, const Features *features) {
    const uint32_t *counts = (const uint32_t *)features->table;
    const float *roots = VALUES(drawing, TABLE_CELLS, sqrt(counts[i]));
    float highest = 1;
    for (int i = 0; i < TABLE_CELLS; i++)
        highest = fmaxf(highest, roots[i]);
    return ss_draw_levels(roots, DIRECTIONS, DIRECTIONS, highest, &drawing->pictures[TABLE]);
}

static bool draw_displacement(StageDrawing *drawing, const Features *features, int axis) {
    const int count = axis ? drawing->size.height : drawing->size.width;
    return ss_draw_bars(VALUES(drawing, count, features->displacement[axis][i]), count,
                        &drawing->pictures[COLUMNS + axis]);
}

static bool draw_stages(StageDrawing *drawing, const Inspection *inspection) {
    const Extent size = {inspection->size.width, inspection->size.height};
    const Features *features = &inspection->features;
    drawing->size = size;
    if (!DRAW_PLANE(drawing, REDUCED, inspection->picture[i], 255))
        return false;
    if (!draw_edges(drawing, inspection))
        return false;
    const float *directions = VALUES(drawing, area_of(size), inspection->stages.directions[i]);
    if (!ss_draw_directions(directions, size.width, size.height, DIRECTIONS, &drawing->pictures[CONTOURS]))
        return false;
    if (!draw_table(drawing, features))
        return false;
    const float *histogram = VALUES(drawing, HISTOGRAM_BINS, features->histogram[i]);
    if (!ss_draw_bars(histogram, HISTOGRAM_BINS, &drawing->pictures[HISTOGRAM]))
        return false;
    if (!ss_profile(drawing->profile)->displacement_distance)
        return true;
    if (!draw_displacement(drawing, features, 0))
        return false;
    return draw_displacement(drawing, features, 1);
}

bool ss_draw_stages(const Reader *reader, shotseg_profile profile, EdgeMethod method, Bitmap pictures[STAGE_PICTURES],
                    shotseg_error *error) {
    g_autofree StageDrawing *drawing = g_new(StageDrawing, 1);
    *drawing = (StageDrawing){method, profile, pictures};
    EdgeFilter filter = ss_edge_filter_open(method, 0);
    Inspection *inspection = ss_inspect(reader->frame, profile, filter.find ? &filter : NULL, error);
    bool drawn = false;
    if (!inspection) {
        ss_name_file(error, reader->input.path);
        goto done;
    }
    if (!ss_reader_picture(reader, 0, &pictures[FRAME], error))
        goto done;
    drawn = draw_stages(drawing, inspection);
    if (!drawn)
        ss_out_of_memory(error);
done:
    ss_inspection_free(inspection);
    ss_edge_filter_close(&filter);
    return drawn;
}
