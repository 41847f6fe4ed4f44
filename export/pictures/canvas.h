/* Drawing pictures and text with cairo. */
#pragma once

#include "export/pictures/colours.h"
#include "export/pictures/image.h"

#include <pango/pangocairo.h>

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Alignment;

typedef struct {
    double size; /* in pixels */
    uint32_t colour;
    bool bold;
    Alignment alignment; /* which part of the text stands at x */
    double max_width;    /* 0 for no limit; longer text is cut short */
} TextStyle;

/* Colours are 0xRRGGBB. */
void ss_set_colour(cairo_t *canvas, uint32_t colour, double opacity);
void ss_fill_box(cairo_t *canvas, uint32_t colour, double x, double y, double width, double height);

/* One line of UTF-8 with its top at y. Returns its width. */
double ss_draw_text(cairo_t *canvas, TextStyle style, double x, double y, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Such a line before it is drawn, for g_object_unref(). The style's colour and alignment are not used. */
PangoLayout *ss_text_layout(cairo_t *canvas, TextStyle style, const char *text);

/* A copy for cairo, released with cairo_surface_destroy(). */
cairo_surface_t *ss_surface_of_bitmap(const Bitmap *bitmap);
bool ss_bitmap_of_surface(cairo_surface_t *surface, Bitmap *bitmap, shotseg_error *error);
