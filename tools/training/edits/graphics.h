/* Lettering and panels, for titles, captions and logos. */
#pragma once

#include "tools/training/edits/canvas.h"

typedef struct {
    CanvasPoint centre, half_size;
    int lines; /* of lettering */
    Pixel ink, paper;
    float paper_opacity;
    float fineness;   /* further strokes across, as a share; such small print is flush left and shows fainter */
    int hidden_lines; /* at the bottom */
    uint32_t seed;
} Panel;

Panel ss_title_panel(Random *random);
Panel ss_caption_panel(Random *random);
Panel ss_logo_panel(Random *random);

/* Lays a picture of the same size, shrunk, over a rectangle. */
void ss_inset_draw(Canvas *canvas, const Canvas *picture, CanvasPoint centre, CanvasPoint half_size, float opacity);
void ss_panel_draw(Canvas *canvas, const Panel *panel, float opacity);
