#include "tools/training/edits/slide.h"

enum { SCROLL_FRAMES = 12 };

Slide ss_random_slide(Random *random, Pixel background) {
    const float left = ss_uniform(random, -0.92f, -0.6f), width = ss_uniform(random, 0.35f, 0.8f);
    const float contrast = ss_uniform(random, 0.5f, 1);
    const Pixel ink = {background[0] +
                       (background[0] > 0.5f ? -contrast * background[0] : contrast * (1 - background[0]))};
    Slide slide = {{{left + width * 0.8f, ss_uniform(random, -0.8f, -0.6f)}, {width * 0.8f}, 1, ink},
                   {{left + width}, {width}, 1, ink}};
    slide.heading.half_size.y = ss_uniform(random, 0.06f, 0.13f);
    slide.heading.fineness = ss_uniform(random, 0.1f, 1);
    slide.body.half_size.y = ss_uniform(random, 0.04f, 0.11f); /* of a line, for now */
    slide.body.fineness = ss_uniform(random, 0.3f, 2.5f);
    slide.body.centre.y = ss_uniform(random, -0.5f, -0.3f); /* its top, likewise */
    slide.band = (Panel){{0, ss_chance(random, 0.5f) ? -0.95f : 0.92f}, {1, ss_uniform(random, 0.05f, 0.15f)}, 1, ink};
    slide.band.paper = ss_random_colour(random, 0, 1, 0.2f);
    slide.band.paper_opacity = ss_chance(random, 0.5f);
    slide.band.hidden_lines = ss_chance(random, 0.6f);
    slide.band.fineness = 2;
    slide.heading.seed = (uint32_t)ss_random(random);
    slide.body.lines = ss_chance(random, 0.5f) ? ss_between(random, 2, 5) : 0; /* the same on every slide, or any */
    slide.pointer = ss_chance(random, 0.3f);
    return slide;
}

Slide ss_slide_after(Random *random, const Slide *design, int length) {
    Slide slide = *design;
    if (ss_chance(random, 0.85f))
        slide.heading.seed = (uint32_t)ss_random(random);
    slide.body.seed = (uint32_t)ss_random(random);
    slide.body.lines =
        slide.body.lines ? slide.body.lines : ss_between(random, 2, (int)(0.6f / slide.body.half_size.y));
    slide.body.half_size.y *= (float)slide.body.lines;
    slide.body.centre.y += slide.body.half_size.y;
    if (slide.body.lines > 2 && ss_chance(random, 0.2f))
        slide.frames_a_line = SS_MAX(length / slide.body.lines, 6);
    if (ss_chance(random, 0.08f)) {
        slide.scroll = ss_uniform(random, -0.6f, 0.6f);
        slide.scroll_start = ss_between(random, 0, length);
    }
    return slide;
}

void ss_slide_draw(Canvas *canvas, const Slide *slide, int time) {
    Panel heading = slide->heading, body = slide->body;
    const float scrolled = slide->scroll * ss_ease((float)(time - slide->scroll_start) / SCROLL_FRAMES);
    heading.centre.y += scrolled;
    body.centre.y += scrolled;
    body.hidden_lines = slide->frames_a_line ? body.lines - 2 - time / slide->frames_a_line : 0;
    ss_panel_draw(canvas, &heading, 1);
    ss_panel_draw(canvas, &body, 1);
    ss_panel_draw(canvas, &slide->band, 1);
    const CanvasPoint pointer = {ss_wander(body.seed, (float)time / 20), ss_wander(body.seed + 1, (float)time / 20)};
    if (slide->pointer)
        ss_panel_draw(canvas, &(Panel){pointer, {0.015f, 0.03f}, 1, body.ink, body.ink, 1}, 1);
}
