#include "tools/training/edits/desktop.h"

static Panel pane(Random *random, Pixel background, CanvasPoint centre, CanvasPoint half_size, float line_height) {
    Panel panel = {centre, half_size, SS_MAX((int)(half_size.y / line_height), 1), .seed = (uint32_t)ss_random(random)};
    panel.paper = ss_chance(random, 0.3f) ? ss_random_colour(random, 0, 1, 0.15f)
                                          : background + (Pixel){ss_uniform(random, -0.06f, 0.06f)};
    panel.paper_opacity = 1;
    panel.ink[0] = panel.paper[0] > 0.5f ? ss_uniform(random, 0, 0.3f) : ss_uniform(random, 0.6f, 1);
    panel.fineness = ss_uniform(random, 0.3f, 2);
    return panel;
}

Desktop ss_random_desktop(Random *random, Pixel background) {
    const float line = ss_uniform(random, 0.025f, 0.06f), left = ss_uniform(random, 0.1f, 0.25f),
                right = ss_uniform(random, 0.05f, 0.3f), top = ss_uniform(random, 0.05f, 0.15f);
    const float room = 1 - left - right, width = room * ss_uniform(random, 0.5f, 0.9f);
    Desktop desktop = {.beat = (int)ss_log_uniform(random, 6, 70)};
    desktop.seed = (uint32_t)ss_random(random);
    desktop.fixed[0] = pane(random, background, (CanvasPoint){left - 1, 0}, (CanvasPoint){left, 1}, line);
    desktop.fixed[1] = pane(random, background, (CanvasPoint){1 - right, 0}, (CanvasPoint){right, 1}, line);
    desktop.fixed[2] = pane(random, background, (CanvasPoint){0, top - 1}, (CanvasPoint){1, top}, line);
    desktop.fixed[3] = pane(random, background, (CanvasPoint){0, 0.95f}, (CanvasPoint){1, 0.05f}, 1);
    desktop.changing =
        pane(random, background, (CanvasPoint){2 * left - 1 + width, 0}, (CanvasPoint){width, 0.6f}, line);
    desktop.changing.paper_opacity = 0;
    desktop.changing.ink[0] = background[0] > 0.5f ? 0.2f : 0.7f;
    return desktop;
}

/* How often something that happens at `share` of the beats has happened. */
static uint32_t changes(const Desktop *desktop, int time, int kind, float share) {
    uint32_t count = 0;
    for (int beat = 1; beat <= time / desktop->beat; beat++)
        count += ss_hash(desktop->seed, beat, kind) < share;
    return count;
}

/* How far the text has been scrolled. It jumps, or glides for some frames after a beat. */
static float scrolled(const Desktop *desktop, uint32_t seed, int time) {
    const int glide = ss_hash(desktop->seed, 0, -1) < 0.4f
                          ? 1
                          : 3 + (int)(0.7f * (float)desktop->beat * ss_hash(desktop->seed, 1, -1));
    const float from = ss_hash(seed, (int)changes(desktop, time - desktop->beat, 1, 0.35f), -2);
    const float to = ss_hash(seed, (int)changes(desktop, time, 1, 0.35f), -2);
    return 0.8f * (from + (to - from) * ss_ease((float)(time % desktop->beat + 1) / (float)glide) - 0.5f);
}

void ss_desktop_draw(Canvas *canvas, const Desktop *desktop, int time) {
    Panel text = desktop->changing;
    text.seed += changes(desktop, time, 0, 0.12f);
    text.hidden_lines = (int)(0.7f * (float)text.lines * ss_hash(text.seed, 0, -1));
    text.centre.y += scrolled(desktop, text.seed, time);
    ss_panel_draw(canvas, &text, 1);
    for (int i = 0; i < FIXED_PANES; i++)
        ss_panel_draw(canvas, &desktop->fixed[i], 1);

    const uint32_t menus = changes(desktop, time, 2, 0.4f);
    Random random = ss_random_for(desktop->seed, menus);
    const CanvasPoint centre = ss_random_place(&random, 0.45f);
    const float width = ss_uniform(&random, 0.1f, 0.45f), height = ss_uniform(&random, 0.12f, 0.5f);
    const Panel menu = pane(&random, desktop->fixed[0].paper, centre, (CanvasPoint){width, height}, 0.05f);
    if (menus % 2)
        ss_panel_draw(canvas, &menu, 1);
}
