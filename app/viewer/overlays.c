/* Overlays that show what the detector sees in the current frame: its edges, orientation table and histogram. */
#include "app/viewer/viewer.h"

enum {
    EDGE_COLOUR = 0x30ff90,
    HEAT_COLOUR = 0xffd166,
    INSET = 8,
    LABEL = 20,
    CELL = 3,
    CHART_SIDE = CELL * DIRECTIONS
};

/* Paints a colour through an 8-bit mask that covers the unit square. Releases the mask. */
static void paint_mask(cairo_t *canvas, cairo_surface_t *mask, uint32_t colour, cairo_filter_t filter) {
    cairo_surface_mark_dirty(mask);
    cairo_scale(canvas, 1.0 / cairo_image_surface_get_width(mask), 1.0 / cairo_image_surface_get_height(mask));
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(mask);
    cairo_pattern_set_filter(pattern, filter);
    ss_set_colour(canvas, colour, 1);
    cairo_mask(canvas, pattern);
    cairo_pattern_destroy(pattern);
    cairo_surface_destroy(mask);
}

static uint8_t *mask_row(cairo_surface_t *mask, int y) {
    return cairo_image_surface_get_data(mask) + (size_t)y * cairo_image_surface_get_stride(mask);
}

/* Edges are found in the picture as it is stored, so they must be rotated as the picture is for display. */
static void draw_edges(cairo_t *canvas, const Inspection *inspection, ScreenArea picture, int rotation) {
    const PictureSize size = inspection->size;
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, size.width, size.height);
    for (int y = 0; y < cairo_image_surface_get_height(mask); y++)
        for (int x = 0; x < size.width; x++)
            mask_row(mask, y)[x] = inspection->stages.directions[y * size.width + x] == NO_CONTOUR ? 0 : 255;
    cairo_save(canvas);
    cairo_translate(canvas, picture.x + picture.width / 2.0, picture.y + picture.height / 2.0);
    cairo_scale(canvas, SS_MAX(picture.width, 1), SS_MAX(picture.height, 1));
    cairo_rotate(canvas, rotation * G_PI / 180);
    cairo_translate(canvas, -0.5, -0.5);
    cairo_rectangle(canvas, 0, 0, 1, 1);
    ss_set_colour(canvas, 0, 0.5);
    cairo_fill(canvas);
    paint_mask(canvas, mask, EDGE_COLOUR, CAIRO_FILTER_BILINEAR);
    cairo_restore(canvas);
}

/* Draws a labelled panel, and makes its chart the unit square until cairo_restore(). */
static void begin_chart(cairo_t *canvas, int x, int y, const char *label) {
    ss_fill_box(canvas, BACKGROUND, x, y, CHART_SIDE + 2 * INSET, CHART_SIDE + LABEL + INSET);
    ss_draw_text(canvas, (TextStyle){11, PALE_INK}, x + INSET, y + 3, "%s", label);
    ss_fill_box(canvas, PANEL, x + INSET, y + LABEL, CHART_SIDE, CHART_SIDE);
    cairo_save(canvas);
    cairo_translate(canvas, x + INSET, y + LABEL);
    cairo_scale(canvas, CHART_SIDE, CHART_SIDE);
}

static void draw_table(cairo_t *canvas, const Features *features, int x, int y) {
    uint32_t peak = 1;
    for (int theta = 0; theta < DIRECTIONS; theta++)
        for (int alpha = 0; alpha < DIRECTIONS; alpha++)
            peak = SS_MAX(peak, features->table[theta][alpha]);
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, DIRECTIONS, DIRECTIONS);
    for (int theta = 0; theta < cairo_image_surface_get_height(mask); theta++)
        for (int alpha = 0; alpha < DIRECTIONS; alpha++)
            mask_row(mask, theta)[alpha] = (uint8_t)(255 * sqrt((double)features->table[theta][alpha] / peak));
    begin_chart(canvas, x, y, "Orientation: θ ↓, α →");
    paint_mask(canvas, mask, HEAT_COLOUR, CAIRO_FILTER_NEAREST);
    cairo_restore(canvas);
}

static void draw_histogram(cairo_t *canvas, const Features *features, int x, int y) {
    uint32_t peak = 1;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        peak = SS_MAX(peak, features->histogram[bin]);
    begin_chart(canvas, x, y, "Luminance");
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        cairo_rectangle(canvas, (double)bin / HISTOGRAM_BINS, 1, 1.0 / HISTOGRAM_BINS,
                        -(double)features->histogram[bin] / peak);
    ss_set_colour(canvas, INK, 1);
    cairo_fill(canvas);
    cairo_restore(canvas);
}

static const Inspection *inspect(Viewer *viewer) {
    if (!viewer->inspection || viewer->inspected_frame != viewer->frame) {
        const AVFrame *frame = frames_get(&viewer->frames, viewer->frame);
        ss_inspection_free(viewer->inspection);
        viewer->inspection = NULL;
        if (frame)
            viewer->inspection = ss_inspect(frame, viewer->profile, NULL, NULL);
        viewer->inspected_frame = viewer->frame;
    }
    return viewer->inspection;
}

void draw_overlays(cairo_t *canvas, Viewer *viewer, ScreenArea picture) {
    if (!viewer->show_edges && !viewer->show_table && !viewer->show_histogram)
        return;
    const Inspection *inspection = inspect(viewer);
    if (!inspection)
        return;
    const int x = viewer->layout.picture.x + INSET, y = viewer->layout.picture.y + INSET;
    if (viewer->show_edges)
        draw_edges(canvas, inspection, picture, viewer->result->video.rotation);
    if (viewer->show_table)
        draw_table(canvas, &inspection->features, x, y);
    if (viewer->show_histogram)
        draw_histogram(canvas, &inspection->features, x + viewer->show_table * (CHART_SIDE + 3 * INSET), y);
}
