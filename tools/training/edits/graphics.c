#include "tools/training/edits/graphics.h"

static Panel lettered(Random *random, CanvasPoint centre, CanvasPoint half_size, int lines) {
    Panel panel = {centre, half_size, lines, .seed = (uint32_t)ss_random(random)};
    panel.ink = ss_random_colour(random, 0.5f, 1, ss_chance(random, 0.4f) ? 0.2f : 0);
    panel.paper = ss_random_colour(random, 0, 0.4f, 0.2f);
    return panel;
}

Panel ss_title_panel(Random *random) {
    const int lines = ss_chance(random, 0.7f) ? ss_between(random, 1, 2) : ss_between(random, 3, 7);
    const float width = ss_uniform(random, 0.15f, 0.8f), line_height = ss_log_uniform(random, 0.05f, 0.3f);
    const CanvasPoint centre = ss_random_place(random, ss_chance(random, 0.7f) ? 0.05f : 0.4f);
    return lettered(random, centre, (CanvasPoint){width, fminf(line_height * (float)lines, 0.8f)}, lines);
}

Panel ss_caption_panel(Random *random) {
    Panel panel = ss_title_panel(random);
    if (ss_chance(random, 0.7f)) { /* a lower third or a subtitle */
        panel.half_size.x = ss_uniform(random, 0.4f, 1);
        panel.half_size.y = ss_uniform(random, 0.06f, 0.25f);
        panel.centre.y = ss_uniform(random, 0.55f, 0.8f);
        panel.lines = ss_between(random, 1, 2);
    } else if (ss_chance(random, 0.4f)) { /* an inset */
        panel.centre = ss_random_place(random, 0.6f);
        panel.half_size.x = ss_uniform(random, 0.2f, 0.4f);
        panel.half_size.y = ss_uniform(random, 0.2f, 0.5f);
    }
    if (ss_chance(random, 0.08f)) { /* a side bar */
        panel.half_size = (CanvasPoint){ss_uniform(random, 0.12f, 0.33f), 1};
        panel.centre = (CanvasPoint){(ss_chance(random, 0.5f) ? 1.f : -1.f) * (1 - panel.half_size.x), 0};
        panel.lines = ss_between(random, 4, 9);
    }
    const bool small = panel.half_size.x * panel.half_size.y < 0.34f;
    panel.paper_opacity = small && ss_chance(random, 0.6f) ? ss_uniform(random, 0.6f, 1) : 0;
    if (ss_chance(random, 0.3f)) {
        panel.paper[0] = 1 - panel.paper[0];
        panel.ink[0] = panel.paper_opacity > 0 ? 1 - panel.ink[0] : panel.ink[0];
    }
    return panel;
}

Panel ss_logo_panel(Random *random) {
    const float x = ss_chance(random, 0.5f) ? 0.8f : -0.8f, y = ss_chance(random, 0.5f) ? 0.8f : -0.8f;
    return lettered(random, (CanvasPoint){x, y}, (CanvasPoint){ss_uniform(random, 0.05f, 0.18f), 0.1f}, 1);
}

/* Letters are random strokes on a grid of 3 by 4, with gaps between lines and words. */
static float ink_at(const Panel *panel, float strokes_across, float x, float y) {
    const int column = (int)(x * strokes_across), row = (int)(y * (float)panel->lines * 6);
    const int line = row / 6;
    if (x < 0 || x >= 1 || y < 0 || y >= 1 || line >= panel->lines - panel->hidden_lines)
        return 0;
    const bool between_letters = row % 6 == 0 || row % 6 == 5 || column % 4 == 3;
    if (between_letters)
        return 0;
    /* Lines differ in length. Fine text is set to the left, and the rest is centred. */
    const float shortening = ss_hash(panel->seed, line, -1);
    const bool past_line = panel->fineness > 0 ? x > 1 - 0.55f * shortening : fabsf(2 * x - 1) > 1 - 0.4f * shortening;
    const bool between_words = ss_hash(panel->seed, column / 4, -2 - line) < 0.15f;
    if (past_line || between_words)
        return 0;
    return ss_hash(panel->seed, column, row) < (column % 4 == 1 ? 0.4f : 0.8f);
}

void ss_inset_draw(Canvas *canvas, const Canvas *picture, CanvasPoint centre, CanvasPoint half_size, float opacity) {
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const CanvasPoint within = {(at.x - centre.x) / half_size.x, (at.y - centre.y) / half_size.y};
        if (fabsf(within.y) >= 1)
            break;
        if (fabsf(within.x) < 1)
            *pixel = ss_mix(*pixel, ss_canvas_at(picture, within), opacity);
    }
}

void ss_panel_draw(Canvas *canvas, const Panel *panel, float opacity) {
    const float strokes_across =
        10 * (1 + panel->fineness) * (float)panel->lines * panel->half_size.x / panel->half_size.y;
    const CanvasPoint scale = {0.5f / panel->half_size.x, 0.5f / panel->half_size.y};
    const float nudge_x = 0.5f * scale.x / (float)canvas->width, nudge_y = 0.5f * scale.y / (float)canvas->height;
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const float x = (at.x - panel->centre.x) * scale.x + 0.5f, y = (at.y - panel->centre.y) * scale.y + 0.5f;
        if (y < 0 || y >= 1)
            break;
        if (x < 0 || x >= 1)
            continue;
        const float ink = ink_at(panel, strokes_across, x - nudge_x, y - nudge_y) +
                          ink_at(panel, strokes_across, x + nudge_x, y + nudge_y);
        *pixel = ss_mix(ss_mix(*pixel, panel->paper, opacity * panel->paper_opacity), panel->ink,
                        opacity * ink / (2 + panel->fineness));
    }
}
