/* Finding where a picture may have a line of text.
 *
 * Tesseract is made for pages. In a frame of video it overlooks light letters on a busy ground, and spends its time on
 * foliage. So it is given one line at a time, redrawn as black on white. A line is a row of shapes of about one height
 * and brightness that stand out from their surroundings. Many such rows are no text, which Tesseract then shows by its
 * low confidence. */
#pragma once

#include "decode/picture/display.h"

#include <glib.h>

typedef struct {
    int left, top, right, bottom; /* in pixels; the last two are past the end */
    int shapes;                   /* letters, or letters that touch */
    int area;                     /* of their ink, in pixels */
    bool dark;                    /* on a lighter ground */
    double ink, ground;           /* brightness; of the negative if the line is dark */
    int threshold;                /* likewise, that sets its shapes apart */
} TextLine;

/* An array of TextLine, the likeliest first. One line of text is usually there several times. */
GArray *ss_find_text_lines(const Bitmap *gray);

/* The share of the smaller line's box that the other covers. */
double ss_lines_overlap(const TextLine *a, const TextLine *b);

/* A new gray picture of the line alone, black on white, at the size that Tesseract reads best. */
bool ss_redraw_line(const Bitmap *gray, const TextLine *line, Bitmap *drawn, shotseg_error *error);
