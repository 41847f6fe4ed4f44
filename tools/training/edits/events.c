#include "tools/training/edits/events.h"

static const struct {
    int weight, shortest, longest;
    float weakest, strongest;
} KINDS[EVENT_KINDS] = {
    [EVENT_FLASH] = {14, 1, 9, 0.1f, 1.2f},
    [EVENT_STROBE] = {7, 8, 90, 0.1f, 1},
    [EVENT_LIGHTING] = {14, 1, 50, 0.15f, 1.1f},
    [EVENT_SPOTLIGHTS] = {8, 40, 200, 0.3f, 1.5f},
    [EVENT_EXPLOSION] = {7, 6, 70, 0.5f, 2.2f},
    [EVENT_OCCLUDER] = {14, 4, 45, 0.3f, 1.5f},
    [EVENT_CROWD] = {7, 40, 200, 0.3f, 0.8f},
    [EVENT_CAPTION] = {18, 15, 120, 1, 16},
    [EVENT_WHIP_PAN] = {12, 4, 45, 0.4f, 3},
    [EVENT_ZOOM] = {6, 4, 40, 0.25f, 1},
    [EVENT_SHAKE] = {5, 5, 50, 0.03f, 0.25f},
    [EVENT_DEFOCUS] = {4, 10, 70, 0.01f, 0.06f},
    [EVENT_FREEZE] = {4, 1, 4, 1, 1},
    [EVENT_DROPPED_FRAMES] = {5, 1, 1, 1, 4.9f},
    [EVENT_REGRADE] = {12, 1, 40, 0.05f, 0.9f},
    [EVENT_REVEAL] = {12, 12, 80, 0.6f, 1.6f},
    [EVENT_BLACKOUT] = {5, 1, 16, 0.02f, 0.4f},
    [EVENT_WHITEOUT] = {4, 2, 9, 0.8f, 2},
    [EVENT_INSET] = {7, 25, 200, 1, 30},
    [EVENT_ENTRANCE] = {8, 8, 60, 0.25f, 0.8f},
    [EVENT_POSES] = {7, 15, 120, 0.2f, 0.55f},
    [EVENT_ROLL] = {2, 3, 40, 1, 3},
    [EVENT_JOLT] = {7, 2, 6, 0.15f, 0.9f},
};

EventKind ss_random_event_kind(Random *random) {
    int total = 0;
    for (int kind = 0; kind < EVENT_KINDS; kind++)
        total += KINDS[kind].weight;
    EventKind kind = 0;
    for (int draw = ss_between(random, 0, total - 1); draw >= KINDS[kind].weight; kind++)
        draw -= KINDS[kind].weight;
    return kind;
}

Event ss_event(Random *random, EventKind kind, int shot_length, const uint8_t *texture) {
    Event event = {kind, .texture = texture, .seed = (uint32_t)ss_random(random)};
    event.length = (int)ss_log_uniform(random, (float)KINDS[event.kind].shortest, (float)KINDS[event.kind].longest + 1);
    event.start = ss_between(random, -event.length / 2, SS_MAX(shot_length - event.length / 2, 0));
    event.strength = ss_log_uniform(random, KINDS[event.kind].weakest, KINDS[event.kind].strongest);
    event.place = ss_random_place(random, 0.8f);
    const float tilt = ss_chance(random, 0.6f) ? ss_uniform(random, -0.3f, 0.3f) : ss_uniform(random, -1.6f, 1.6f);
    const float side = ss_chance(random, 0.5f) ? 1 : -1;
    event.heading = (CanvasPoint){side * cosf(tilt), sinf(tilt)};
    event.colour = ss_random_colour(random, 1, 1, ss_chance(random, 0.5f) ? 0.35f : 0.05f);
    event.panel = ss_caption_panel(random);
    event.panel.centre.y *= ss_chance(random, 0.2f) ? -1 : 1;
    return event;
}

/* One of an event's further settings, from 0 to 1. */
static float trait(const Event *event, int which) {
    return ss_hash(event->seed, which, -1);
}

static float progress(const Event *event, float time) {
    return (time - (float)event->start + 0.5f) / (float)event->length;
}

static bool under_way(const Event *event, int time) {
    return time >= event->start && time < event->start + event->length;
}

/* Of an overlay that pops in and out, or takes `strength` frames to. */
static float presence(const Event *event, int time) {
    const int from_end = SS_MIN(time - event->start + 1, event->start + event->length - time);
    return trait(event, 0) < 0.35f ? 1 : ss_unit((float)from_end / event->strength);
}

static float swell(const Event *event, float time) {
    return sinf((float)M_PI * ss_unit(progress(event, time)));
}

/* How far, in half pictures, a reveal has still to go to its midpoint. Its seam is `strength` wide on either side. */
static float reveal_distance(const Event *event, float time) {
    return (1 - 2 * ss_ease(progress(event, time))) * (1.4f + event->strength);
}

void ss_event_move(const Event *event, float time, CameraView *view) {
    const float travel = event->strength * ss_ease(progress(event, time));
    if (event->kind == EVENT_WHIP_PAN) {
        const float distance = travel * fminf(1, (float)event->length / 8);
        view->centre.x += distance * event->heading.x;
        view->centre.y += distance * event->heading.y;
        view->roll += trait(event, 0) < 0.2f ? 0.4f * distance : 0;
    } else if (event->kind == EVENT_REVEAL) {
        const float distance = (1.4f + event->strength - reveal_distance(event, time)) / view->zoom;
        view->centre.x += distance * event->heading.x * (view->mirrored ? -1.f : 1.f);
        view->centre.y += distance * event->heading.y;
    } else if (event->kind == EVENT_JOLT) {
        view->centre.x += travel * event->heading.x / view->zoom;
        view->centre.y += travel * event->heading.y / view->zoom;
    } else if (event->kind == EVENT_ZOOM) {
        view->zoom *= expf(event->heading.x > 0 ? travel : event->strength - travel);
    } else if (event->kind == EVENT_SHAKE) {
        const float reach = event->strength * swell(event, time), pace = 0.2f + 0.8f * trait(event, 0);
        view->centre.x += reach * ss_wander(event->seed, time * pace);
        view->centre.y += 1.5f * reach * ss_wander(event->seed + 1, time * pace);
    }
}

float ss_event_defocus(const Event *event, int time) {
    const float share = trait(event, 0) < 0.5f ? swell(event, (float)time) : 1 - ss_ease(progress(event, (float)time));
    return event->kind == EVENT_DEFOCUS ? event->strength * share : 0;
}

int ss_event_time(const Event *event, int time) {
    if (event->kind == EVENT_DROPPED_FRAMES && time >= event->start)
        return time + (int)event->strength;
    return event->kind == EVENT_FREEZE && under_way(event, time) ? event->start - 1 : time;
}

static float glow(CanvasPoint at, CanvasPoint centre, float sharpness) {
    const float dx = at.x - centre.x, dy = 0.6f * (at.y - centre.y), falloff = 1 + sharpness * (dx * dx + dy * dy);
    return 1 / (falloff * falloff);
}

/* Light from `centre` that both multiplies the scene and, by `veil`, adds glare. Rows above `top` miss it. */
static void shine(Canvas *canvas, CanvasPoint centre, float sharpness, Pixel light, float veil, float top) {
    FOR_EACH_PIXEL(canvas, pixel, at) {
        if (at.y < top)
            break;
        const Pixel here = light * glow(at, centre, sharpness), tint = {0, here[1], here[2]};
        *pixel += (*pixel * here[0] + tint * (*pixel)[0]) * 2 * (1 - veil) + here * veil;
    }
}

static void paint_flash(const Event *event, int time, Canvas *canvas) {
    const bool strobe = event->kind == EVENT_STROBE;
    const int period = 2 + (int)(6 * trait(event, 3)), beat = strobe ? (time - event->start) / (1 + period / 6) : 0;
    if (strobe && (trait(event, 4) < 0.5f ? beat % period != 0 : ss_hash(event->seed, beat, 1) > 0.35f))
        return;
    const float decay = strobe                                        ? 0.4f + 0.6f * ss_hash(event->seed, beat, 2)
                        : event->length < 3 || trait(event, 4) < 0.2f ? 1
                        : trait(event, 4) < 0.4f                      ? swell(event, (float)time)
                                                 : 1 - (float)(time - event->start) / (float)event->length;
    const CanvasPoint centre = strobe && trait(event, 5) < 0.5f ? (CanvasPoint){2 * ss_hash(event->seed, beat, 3) - 1,
                                                                                2 * ss_hash(event->seed, beat, 4) - 1}
                                                                : event->place;
    const float rolling_shutter = trait(event, 2) < 0.15f ? 2 * ss_hash(event->seed, time, 5) - 1 : -1;
    shine(canvas, centre, 2 * trait(event, 0) * trait(event, 0), event->colour * event->strength * decay,
          0.7f * trait(event, 1), rolling_shutter);
}

static void paint_lighting(const Event *event, int time, Canvas *canvas) {
    const float ramp = ss_ease(progress(event, (float)time + 0.5f));
    const float on = trait(event, 0) < 0.3f ? swell(event, (float)time) : event->heading.x > 0 ? ramp : 1 - ramp;
    const float power = trait(event, 1) < 0.5f ? event->strength : -0.35f * event->strength;
    if (on > 0.001f)
        shine(canvas, event->place, trait(event, 2) < 0.5f ? 0 : trait(event, 3), event->colour * power * on,
              power > 0 ? 0.25f * trait(event, 4) : 0, -1);
}

static void paint_spotlights(const Event *event, int time, Canvas *canvas) {
    const float phase = (float)time * (0.02f + 0.2f * trait(event, 0));
    for (uint32_t lamp = 0, seed = event->seed; lamp < 2; lamp++, seed += 8) {
        const Pixel colour = {1, 0.5f * ss_wander(seed, phase), 0.5f * ss_wander(seed + 1, phase)};
        const float power = event->strength * swell(event, (float)time) * (1 + ss_wander(seed + 2, 2 * phase)) / 2;
        shine(canvas, (CanvasPoint){ss_wander(seed + 3, phase), ss_wander(seed + 4, phase)}, 0.5f + 4 * trait(event, 1),
              colour * power, 0.5f * trait(event, 2), -1);
    }
}

/* A fireball or a cloud of smoke, as ragged as the texture in `spare`. */
static void paint_explosion(const Event *event, int time, Canvas *canvas, Canvas *spare, PictureSize stored) {
    const float age = progress(event, (float)time), radius = event->strength * sqrtf(age);
    const float density = ss_unit(2.5f * (1 - age)) * (0.6f + 0.4f * trait(event, 1));
    const Pixel colour =
        trait(event, 0) < 0.7f ? (Pixel){1.1f - 0.5f * age, -0.2f * age, 0.2f * age} : (Pixel){trait(event, 2)};
    ss_canvas_shoot(spare, event->texture, stored, (CameraView){{0, 0.02f * (float)time}, 0.4f + age, age}, 1);
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const float dx = at.x - event->place.x, dy = 0.6f * (at.y - event->place.y);
        const float grain = spare->pixels[pixel - canvas->pixels][0];
        const float depth = 1 - (dx * dx + dy * dy) / (radius * radius) * (1.5f - grain);
        *pixel = ss_mix(*pixel, colour * (0.7f + 0.6f * grain), density * ss_unit(1.5f * depth));
    }
}

/* Something close to the lens, and so dim and soft. */
static void paint_figure(const Event *event, CanvasPoint centre, CanvasPoint radius, Canvas *canvas, Canvas *spare,
                         PictureSize stored) {
    const float zoom = 1 + 4 * trait(event, 0), hardness = 1.5f + 10 * trait(event, 1), shade = 0.1f + trait(event, 2);
    ss_canvas_shoot(spare, event->texture, stored, (CameraView){{-centre.x / zoom, -centre.y / zoom}, zoom}, 1);
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const float dx = (at.x - centre.x) / radius.x, dy = (at.y - centre.y) / radius.y;
        const Pixel surface = spare->pixels[pixel - canvas->pixels];
        *pixel = ss_mix(*pixel, surface * shade, ss_unit(hardness * (1.25f - dx * dx - dy * dy - 0.6f * surface[0])));
    }
}

static void paint_occluder(const Event *event, int time, Canvas *canvas, Canvas *spare, PictureSize stored) {
    const float along = (2 * progress(event, (float)time) - 1) * (1.2f + 1.2f * event->strength);
    const CanvasPoint centre = {along * event->heading.x, 0.4f + 0.4f * event->place.y + 2 * along * event->heading.y};
    paint_figure(event, centre, (CanvasPoint){event->strength * 0.8f, 1 + 2 * trait(event, 3)}, canvas, spare, stored);
}

static void paint_crowd(const Event *event, int time, Canvas *canvas, Canvas *spare, PictureSize stored) {
    const float phase = (float)time * (0.03f + 0.2f * trait(event, 4));
    const float offstage = 3 * (1 - ss_unit(4 * swell(event, (float)time)));
    const CanvasPoint centre = {1.3f * ss_wander(event->seed, phase),
                                0.3f + 0.5f * ss_wander(event->seed + 1, phase) + offstage};
    const float width = event->strength * (1 + 0.4f * ss_wander(event->seed + 2, phase));
    paint_figure(event, centre, (CanvasPoint){width, 0.7f + trait(event, 3)}, canvas, spare, stored);
}

static void paint_poses(const Event *event, int time, Canvas *canvas, Canvas *spare, PictureSize stored) {
    const int pose = (time - event->start) / (2 + (int)(10 * trait(event, 4) * trait(event, 4)));
    const float reach = 0.2f + 0.6f * trait(event, 5),
                width = event->strength * (0.8f + 0.4f * ss_hash(event->seed, pose, 2));
    const CanvasPoint centre = {0.5f * event->place.x + reach * (2 * ss_hash(event->seed, pose, 0) - 1),
                                0.2f + reach * (ss_hash(event->seed, pose, 1) - 0.5f)};
    paint_figure(event, centre, (CanvasPoint){width, 0.5f + 0.6f * trait(event, 3)}, canvas, spare, stored);
}

/* The picture wraps around, with a dark bar at its seam, a whole number of times. */
static void paint_roll(const Event *event, int time, Canvas *canvas, Canvas *spare) {
    const float turns = floorf(event->strength) * ss_ease(progress(event, (float)time));
    const int shift = (int)((event->heading.x > 0 ? turns : 3 - turns) * (float)canvas->height);
    const size_t row_bytes = canvas->width * sizeof(Pixel);
    memcpy(spare->pixels, canvas->pixels, row_bytes * canvas->height);
    for (int y = 0; y < canvas->height; y++) {
        const int source = (y + shift) % canvas->height;
        if (source < canvas->height / 16)
            memset(canvas->pixels + y * canvas->width, 0, row_bytes);
        else
            memcpy(canvas->pixels + y * canvas->width, spare->pixels + source * canvas->width, row_bytes);
    }
}

static void paint_entrance(const Event *event, int time, Canvas *canvas, Canvas *spare, PictureSize stored) {
    const float arrived = ss_ease(progress(event, (float)time)), shown = trait(event, 3) < 0.3f ? 1 - arrived : arrived;
    const bool nears = trait(event, 4) < 0.35f;
    const float size = event->strength * (nears ? shown * shown : 1), away = nears ? 0 : 3 * (1 - shown);
    const CanvasPoint centre = {0.6f * event->place.x + away * event->heading.x,
                                0.6f * event->place.y + away * event->heading.y};
    if (size > 0.01f && shown > 0)
        paint_figure(event, centre, (CanvasPoint){size, size * (0.7f + 1.5f * trait(event, 5))}, canvas, spare, stored);
}

/* A second picture within the first, which pops or dissolves in and out over `strength` frames. */
static void paint_inset(const Event *event, int time, Canvas *canvas, Canvas *spare, PictureSize stored) {
    const float size = 0.25f + 0.27f * trait(event, 1);
    ss_canvas_shoot(spare, event->texture, stored, (CameraView){{0.004f * (float)time * event->heading.x}, 1}, 1);
    ss_inset_draw(canvas, spare, (CanvasPoint){copysignf(0.95f - size, event->place.x), (1 - size) * event->place.y},
                  (CanvasPoint){size, size}, presence(event, time));
}

/* A burst of light all but blanks the picture, and dies away on the same scene. */
static void paint_whiteout(const Event *event, int time, Canvas *canvas) {
    const float left = 1 - (float)(time - event->start) / (float)event->length;
    const float share = ss_unit(event->strength * left) * (0.85f + 0.15f * ss_unit(2 * trait(event, 0)));
    for (int i = 0; i < canvas->width * canvas->height; i++)
        canvas->pixels[i] = ss_mix(canvas->pixels[i], (Pixel){1}, share);
}

/* The scene goes on as another picture, beyond a wide and ragged seam. */
static void paint_reveal(const Event *event, int time, CameraView view, Canvas *canvas, Canvas *spare,
                         PictureSize stored) {
    const float distance = reveal_distance(event, (float)time);
    if (time < event->start)
        return;
    ss_canvas_shoot(spare, event->texture, stored, view, 1);
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const Pixel beyond = spare->pixels[pixel - canvas->pixels];
        const float depth = (at.x * event->heading.x + at.y * event->heading.y - distance) / event->strength;
        *pixel = ss_mix(*pixel, beyond, ss_unit(0.5f + 2 * (depth + 0.7f * (beyond[0] - (*pixel)[0]))));
    }
}

/* The lights go out, or flicker, and come back on the same scene. */
static void paint_blackout(const Event *event, int time, Canvas *canvas) {
    const bool edge = time == event->start || time == event->start + event->length - 1;
    if (trait(event, 0) < 0.3f && ss_hash(event->seed, time / 2, 1) < 0.35f)
        return;
    const float gain = edge && trait(event, 1) < 0.6f ? sqrtf(event->strength) : event->strength;
    for (int i = 0; i < canvas->width * canvas->height; i++)
        canvas->pixels[i] *= gain;
}

/* The same scene in other tones from then on, or until then. */
static void paint_regrade(const Event *event, int time, Canvas *canvas) {
    const float ramp =
        trait(event, 6) < 0.5f ? (float)(time >= event->start) : ss_unit(progress(event, (float)time + 0.5f));
    const float on = event->heading.x > 0 ? ramp : 1 - ramp, gain = expf(event->strength * (2 * trait(event, 0) - 1));
    const float lift = trait(event, 1) < 0.6f ? 0.3f * event->strength * (1.5f * trait(event, 2) - 0.3f) : 0;
    const bool gray = trait(event, 3) < 0.45f;
    const Pixel scale = {gain, gray ? 0 : gain * trait(event, 4), gray ? 0 : gain * trait(event, 4)};
    const Pixel tint = {0, gray ? 0 : trait(event, 5) - 0.5f, gray ? 0 : trait(event, 7) - 0.5f};
    for (int i = 0; on > 0 && i < canvas->width * canvas->height; i++) {
        const Pixel pixel = canvas->pixels[i];
        canvas->pixels[i] = ss_mix(pixel, pixel * scale + tint * pixel[0] + (Pixel){lift}, on);
    }
}

void ss_event_paint(const Event *event, int time, CameraView view, Canvas *canvas, Canvas *spare, PictureSize stored) {
    if (event->kind == EVENT_LIGHTING)
        paint_lighting(event, time, canvas);
    else if (event->kind == EVENT_REGRADE)
        paint_regrade(event, time, canvas);
    else if (event->kind == EVENT_REVEAL)
        paint_reveal(event, time, view, canvas, spare, stored);
    else if (event->kind == EVENT_ENTRANCE)
        paint_entrance(event, time, canvas, spare, stored);
    else if (!under_way(event, time))
        return;
    else if (event->kind == EVENT_WHITEOUT)
        paint_whiteout(event, time, canvas);
    else if (event->kind == EVENT_INSET)
        paint_inset(event, time, canvas, spare, stored);
    else if (event->kind == EVENT_BLACKOUT)
        paint_blackout(event, time, canvas);
    else if (event->kind == EVENT_FLASH || event->kind == EVENT_STROBE)
        paint_flash(event, time, canvas);
    else if (event->kind == EVENT_SPOTLIGHTS)
        paint_spotlights(event, time, canvas);
    else if (event->kind == EVENT_EXPLOSION)
        paint_explosion(event, time, canvas, spare, stored);
    else if (event->kind == EVENT_OCCLUDER)
        paint_occluder(event, time, canvas, spare, stored);
    else if (event->kind == EVENT_POSES)
        paint_poses(event, time, canvas, spare, stored);
    else if (event->kind == EVENT_ROLL)
        paint_roll(event, time, canvas, spare);
    else if (event->kind == EVENT_CROWD)
        paint_crowd(event, time, canvas, spare, stored);
}

/* A caption pops, fades or slides in and out, over `strength` frames, and may change its words. */
void ss_event_overlay(const Event *event, int time, Canvas *canvas) {
    if (event->kind != EVENT_CAPTION || !under_way(event, time))
        return;
    const float shown = presence(event, time);
    const bool slides = trait(event, 0) > 0.65f;
    Panel panel = event->panel;
    const float travel = slides ? 1 - ss_ease(shown) : 0;
    if (trait(event, 2) < 0.3f)
        panel.centre.y += travel * copysignf(1 + panel.half_size.y - fabsf(panel.centre.y), panel.centre.y);
    else
        panel.centre.x +=
            travel * (panel.half_size.y < 1 ? 2 * event->heading.x : 2 * copysignf(panel.half_size.x, panel.centre.x));
    panel.seed += trait(event, 1) < 0.3f ? (time - event->start) / 30 : 0;
    ss_panel_draw(canvas, &panel, slides ? 1 : shown);
}
