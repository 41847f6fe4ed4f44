#include "tools/training/edits/shot.h"
#include "compute/vectors.h"

Look ss_random_look(Random *random) {
    Look look = {.gain = ss_uniform(random, 0.75f, 1.2f), .saturation = ss_uniform(random, 0.6f, 1.4f)};
    if (ss_chance(random, 0.2f)) { /* underexposed */
        look.gain = ss_log_uniform(random, 0.1f, 0.6f);
    } else if (ss_chance(random, 0.3f)) { /* low key: deep shadows around a lit subject */
        look.lift = -ss_uniform(random, 0, 0.2f);
        look.vignette = ss_log_uniform(random, 0.3f, 5);
    } else if (ss_chance(random, 0.15f)) { /* washed out */
        look.gain = ss_uniform(random, 0.35f, 0.8f);
        look.lift = ss_uniform(random, 0.05f, 1.1f - look.gain);
    }
    if (ss_chance(random, 0.3f))
        look.saturation = ss_chance(random, 0.55f) ? 0 : ss_uniform(random, 0.1f, 0.5f);
    if (ss_chance(random, 0.35f))
        look.tint = ss_random_colour(random, 0, 0, 0.2f);
    if (ss_chance(random, 0.12f))
        look.softness = ss_uniform(random, 0.003f, 0.025f);
    return look;
}

/* The takes of one group show one scene, and the shots of one edited video may. */
static bool related(const Footage *a, const Footage *b) {
    return a == b || (!a->labels && strcmp(a->group, b->group) == 0);
}

static const Take *random_take(Random *random, const Material *material, const Footage *like) {
    const Take *takes = (const Take *)material->takes->data, *chosen = takes;
    float total = 0;
    for (size_t i = 0; i < material->takes->len; i++)
        if (!like || related(like, takes[i].footage)) {
            total += takes[i].weight;
            chosen = ss_chance(random, takes[i].weight / total) ? &takes[i] : chosen;
        }
    return chosen;
}

static const uint8_t *picture_at(const Take *take, float position) {
    const int period = SS_MAX(2 * take->count - 2, 1), phase = abs((int)floorf(position)) % period;
    return ss_cached_picture(take->footage->stored, take->footage->frames, take->first + SS_MIN(phase, period - phase));
}

static void add_events(Random *random, const Material *material, Shot *shot, float pace, int length) {
    static const EventKind on_titles[] = {EVENT_CAPTION,    EVENT_CAPTION, EVENT_CAPTION, EVENT_LIGHTING,
                                          EVENT_SPOTLIGHTS, EVENT_FLASH,   EVENT_CROWD,   EVENT_ENTRANCE};
    const float expected = (0.3f + 1.2f * pace) * fminf(0.3f + (float)length / 70, 2);
    shot->event_count = 0;
    for (int i = 0; i < MOST_EVENTS; i++)
        if (ss_chance(random, expected / MOST_EVENTS)) {
            const Take *texture =
                random_take(random, material, shot->take && ss_chance(random, 0.3f) ? shot->take->footage : NULL);
            const EventKind kind =
                shot->titled ? on_titles[ss_between(random, 0, SS_COUNT(on_titles) - 1)] : ss_random_event_kind(random);
            shot->events[shot->event_count++] =
                ss_event(random, kind, length, picture_at(texture, ss_uniform(random, 0, 200)));
        }
    /* Quick edits often stress a cut with a flash, a punch or a blur. */
    static const EventKind accents[] = {EVENT_FLASH, EVENT_ZOOM, EVENT_SHAKE, EVENT_DEFOCUS, EVENT_WHIP_PAN};
    if (shot->event_count < MOST_EVENTS && ss_chance(random, 0.2f * pace)) {
        Event *accent = &shot->events[shot->event_count++];
        *accent = ss_event(random, accents[ss_between(random, 0, SS_COUNT(accents) - 1)], length, NULL);
        accent->length = ss_between(random, 3, 10);
        accent->start = -accent->length / 3;
    }
}

static void frame_take(Random *random, Shot *shot, float pace) {
    const Take *take = shot->take;
    shot->first = (float)ss_between(random, 0, take ? 2 * take->count : 0);
    shot->speed = ss_chance(random, 0.6f * pace) ? (float)ss_between(random, 2, 3) : 1;
    if (ss_chance(random, 0.1f))
        shot->speed = ss_chance(random, 0.5f) ? 0 : ss_uniform(random, 0.3f, 1.5f);
    shot->view.zoom = ss_chance(random, 0.5f - 0.3f * pace) ? 1 : ss_log_uniform(random, 1, 2 + 2 * pace);
    shot->view.centre = ss_random_place(random, 1 - 1 / shot->view.zoom);
    if (ss_chance(random, 0.15f + 0.35f * pace)) {
        shot->drift = ss_random_place(random, ss_log_uniform(random, 0.002f, 0.02f + 0.15f * pace) / shot->view.zoom);
        shot->drift.y *= ss_chance(random, 0.7f) ? 0.2f : 1;
    }
    if (ss_chance(random, 0.25f)) {
        const float side = ss_chance(random, 0.6f) ? 1 : -1;
        shot->zoom_rate = side * ss_log_uniform(random, 0.001f, 0.008f + 0.03f * pace);
    }
    if (ss_chance(random, 0.08f))
        shot->roll_rate = ss_uniform(random, -1, 1) * (0.005f + 0.06f * pace * pace);
    if (ss_chance(random, 0.15f + 0.4f * pace))
        shot->unsteadiness = ss_log_uniform(random, 0.01f, 0.05f + 0.5f * pace) / shot->view.zoom;
    shot->shutter = ss_uniform(random, 0, 1);
}

static Shot blank_shot(Random *random, Look look) {
    Shot shot = {.hold = 1, .speed = 1, .view = {.zoom = 1, .mirrored = ss_chance(random, 0.5f)}, .look = look};
    shot.seed = (uint32_t)ss_random(random);
    shot.look.lit = ss_random_place(random, 0.6f);
    return shot;
}

/* Lettering on black, on a colour or on a dimmed take. */
static Shot title_card(Random *random, const Material *material, int length) {
    Shot shot = blank_shot(random, (Look){.gain = 1, .saturation = 1});
    shot.titled = true;
    shot.title = ss_title_panel(random);
    shot.zoom_rate = ss_chance(random, 0.5f) ? ss_uniform(random, -0.004f, 0.008f) : 0;
    if (ss_chance(random, 0.25f)) {
        shot.card = ss_random_colour(random, 0.1f, 1.2f, ss_chance(random, 0.5f) ? 0.15f : 0);
        shot.title.ink[0] = shot.card[0] > 0.5f ? 1 - shot.title.ink[0] : 1;
    } else if (ss_chance(random, 0.3f)) {
        shot.take = random_take(random, material, NULL);
        shot.look.gain = ss_log_uniform(random, 0.05f, 0.5f);
        shot.look.softness = ss_uniform(random, 0, 0.08f);
    }
    add_events(random, material, &shot, 0.6f, length);
    for (int i = 0; i < shot.event_count; i++) { /* further lines join the title */
        shot.events[i].panel.paper_opacity = 0;
        shot.events[i].panel.ink = shot.title.ink;
        shot.events[i].panel.half_size.x = fminf(shot.events[i].panel.half_size.x, shot.title.half_size.x);
    }
    return shot;
}

/* Things that come and go on a plain ground, as in an advert or an animated diagram. The first is there throughout. */
static Shot showcase(Random *random, const Material *material, int length) {
    static const EventKind first[] = {EVENT_CROWD, EVENT_INSET},
                           further[] = {EVENT_ENTRANCE, EVENT_ENTRANCE, EVENT_INSET, EVENT_CAPTION};
    enum { LONG_BEFORE = 500 };
    Shot shot = blank_shot(random, (Look){.gain = 1, .saturation = 1, .vignette = ss_uniform(random, 0, 0.3f)});
    shot.card = ss_chance(random, 0.4f) ? (Pixel){0.03f} : ss_random_colour(random, 0.05f, 1, 0.12f);
    shot.is_showcase = true;
    shot.event_count = ss_between(random, 2, MOST_EVENTS);
    for (int i = 0; i < shot.event_count; i++) {
        const EventKind kind =
            i ? further[ss_between(random, 0, SS_COUNT(further) - 1)] : first[ss_chance(random, 0.5f)];
        shot.events[i] = ss_event(random, kind, length, picture_at(random_take(random, material, NULL), 10));
    }
    shot.events[0].start = -LONG_BEFORE;
    shot.events[0].length = 2 * LONG_BEFORE + length;
    return shot;
}

Shot ss_random_shot(Random *random, const Material *material, Look look, float pace, int length) {
    if (ss_chance(random, 0.03f))
        return showcase(random, material, length);
    if (ss_chance(random, 0.1f))
        return title_card(random, material, length);
    if (ss_chance(random, 0.006f)) {
        Shot snow = blank_shot(random, (Look){.gain = 1});
        snow.card = ss_random_colour(random, 0.25f, 0.6f, 0);
        snow.snow = true;
        return snow;
    }
    Shot shot = blank_shot(random, ss_chance(random, 0.15f) ? ss_random_look(random) : look);
    shot.look.gain *= ss_uniform(random, 0.8f, 1.2f);
    shot.take = random_take(random, material, NULL);
    shot.hold = ss_chance(random, 0.05f) ? ss_between(random, 2, 3) : 1;
    frame_take(random, &shot, pace);
    add_events(random, material, &shot, pace, length);
    return shot;
}

Shot ss_slide_design(Random *random, const Material *material) {
    Shot shot = blank_shot(random, (Look){.gain = 1, .saturation = 1});
    const float shade = ss_uniform(random, 0, 1);
    shot.card = shade < 0.45f ? (Pixel){1} : shade < 0.65f ? (Pixel){0} : ss_random_colour(random, 0.05f, 1, 0.12f);
    shot.is_slide = true;
    shot.speed = 0;
    if (ss_chance(random, 0.15f)) { /* a faint photograph behind */
        shot.take = random_take(random, material, NULL);
        shot.look.gain = ss_uniform(random, 0.1f, 0.35f);
        shot.look.lift = shot.card[0] > 0.5f ? 1 - shot.look.gain : 0;
    }
    shot.slide = ss_random_slide(random, shot.card);
    shot.inset = ss_chance(random, 0.3f) ? random_take(random, material, NULL) : NULL;
    shot.inset_speed = 1;
    shot.inset_size = ss_uniform(random, 0.15f, 0.3f);
    return shot;
}

Shot ss_next_slide(Random *random, const Material *material, const Shot *design, int length) {
    Shot shot = *design;
    shot.slide = ss_slide_after(random, &design->slide, length);
    if (!shot.inset && ss_chance(random, 0.25f)) {
        shot.inset = random_take(random, material, NULL);
        shot.inset_speed = 0;
        shot.inset_size = ss_uniform(random, 0.25f, 0.45f);
    }
    return shot;
}

Shot ss_desktop_shot(Random *random, const Material *material) {
    Shot shot = ss_slide_design(random, material);
    shot.is_slide = false;
    shot.is_desktop = true;
    shot.desktop = ss_random_desktop(random, shot.card);
    return shot;
}

void ss_shot_freeze(Shot *shot) {
    shot->hold = INT_MAX;
    shot->event_count = 0;
    shot->snow = false;
    shot->slide.frames_a_line = 0;
}

Shot ss_plain_shot(Random *random, const Take *take, Look look) {
    Shot shot = blank_shot(random, look);
    shot.take = take;
    shot.view.zoom = ss_uniform(random, 1, 1.35f);
    shot.view.centre = ss_random_place(random, 1 - 1 / shot.view.zoom);
    return shot;
}

static float take_position(const Shot *shot, int time) {
    for (int i = 0; i < shot->event_count; i++)
        time = ss_event_time(&shot->events[i], time);
    return shot->first + shot->speed * (float)(time - time % shot->hold);
}

static CameraView view_at(const Shot *shot, float time) {
    CameraView view = shot->view;
    const float pace = 0.03f + 0.15f * ss_hash(shot->seed, 0, -1);
    view.centre.x += shot->drift.x * time + shot->unsteadiness * ss_wander(shot->seed, time * pace);
    view.centre.y += shot->drift.y * time + shot->unsteadiness * ss_wander(shot->seed + 1, time * pace);
    view.zoom *= expf(1.2f * tanhf(shot->zoom_rate * time) * (shot->zoom_rate < 0 ? 0.5f : 1));
    view.roll += shot->roll_rate * time;
    for (int i = 0; i < shot->event_count; i++)
        ss_event_move(&shot->events[i], time, &view);
    return view;
}

/* In gray levels, on a sample of the pixels. */
static float change(const Take *take, PictureSize size, float from, float to) {
    const uint8_t *a = picture_at(take, from), *b = picture_at(take, to);
    int sum = 0, count = 0;
    for (int i = 0; i < size.width * size.height; i += 7, count++)
        sum += abs(a[i] - b[i]);
    return (float)sum / (float)count;
}

/* A jump that no viewer would see is no cut. */
static bool jump_shows(const Take *take, PictureSize size, float from, float to, float speed) {
    const float steps = change(take, size, from, from - speed) + change(take, size, from - speed, from - 2 * speed) +
                        change(take, size, to, to + speed) + change(take, size, to + speed, to + 2 * speed);
    return change(take, size, from, to) > 3.5f + 0.9f * steps;
}

/* Another figure fills the plain ground of `before`. */
static Shot next_figure(Random *random, const Material *material, const Shot *before, int length) {
    Shot shot = showcase(random, material, length);
    shot.card = before->card;
    shot.look = before->look;
    return shot;
}

Shot ss_related_shot(Random *random, const Material *material, const Shot *before, int time, float pace, int length) {
    if (before->is_showcase)
        return next_figure(random, material, before, length);
    if (!before->take || before->titled || before->is_slide)
        return ss_random_shot(random, material, before->look, pace, length);
    Shot shot = blank_shot(random, before->look);
    const CameraView last = view_at(before, (float)time);
    const float left_at = take_position(before, time);
    shot.take = random_take(random, material, before->take->footage);
    frame_take(random, &shot, pace);
    add_events(random, material, &shot, pace, length);
    if (ss_chance(random, 0.4f) && last.zoom < 1.5f)
        for (int attempt = 0; attempt < 6; attempt++) {
            Shot jump = shot;
            jump.take = before->take;
            jump.look = before->look;
            jump.view = last;
            jump.speed = fmaxf(before->speed, 1);
            jump.first = left_at + ss_uniform(random, 15, 150);
            if (jump_shows(jump.take, material->size, left_at, jump.first, jump.speed))
                return jump;
        }
    /* An edit changes the size of the subject clearly. */
    const float step = ss_uniform(random, 1.4f, 2.6f);
    shot.view.zoom = last.zoom > 1.45f ? fmaxf(last.zoom / step, 1) : last.zoom * step;
    shot.view.centre = ss_random_place(random, 1 - 1 / shot.view.zoom);
    shot.view.mirrored = ss_chance(random, 0.6f) ? last.mirrored : !last.mirrored;
    return shot;
}

/* In gray levels, on a sample of the pixels of all three planes. */
static int distance(const uint8_t *a, const uint8_t *b, PictureSize size) {
    int sum = 0;
    for (size_t i = 0; i < ss_picture_bytes(size); i += 37)
        sum += abs(a[i] - b[i]);
    return sum;
}

Shot ss_similar_shot(Random *random, const Material *material, const Shot *before, int time, float pace, int length) {
    enum { TRIES = 24 };
    if (!before->take || before->titled || before->is_slide)
        return ss_random_shot(random, material, before->look, pace, length);
    Shot shot = blank_shot(random, before->look);
    shot.take = random_take(random, material, NULL);
    frame_take(random, &shot, pace);
    const uint8_t *last = picture_at(before->take, take_position(before, time));
    for (int i = 0, least = INT_MAX; i < TRIES; i++) {
        const Take *take = &g_array_index(material->takes, Take, ss_between(random, 0, (int)material->takes->len - 1));
        const int apart = distance(last, picture_at(take, shot.first), material->size);
        /* Nearly the same picture would be one camera's, and the cut could not be seen. */
        const bool visible = apart > 8 * (int)ss_picture_bytes(material->size) / 37;
        if (visible && apart < least) {
            least = apart;
            shot.take = take;
        }
    }
    shot.view = view_at(before, (float)time);
    shot.view.zoom = SS_MIN(shot.view.zoom, 1.5f);
    add_events(random, material, &shot, pace, length);
    return shot;
}

static void put_event(Shot *shot, Event event) {
    shot->event_count = SS_MIN(shot->event_count + 1, MOST_EVENTS);
    shot->events[shot->event_count - 1] = event;
}

void ss_share_event(Random *random, const Material *material, Shot *before, int time, Shot *after) {
    static const EventKind kinds[] = {EVENT_STROBE,     EVENT_STROBE, EVENT_FLASH,   EVENT_EXPLOSION,
                                      EVENT_SPOTLIGHTS, EVENT_SHAKE,  EVENT_CAPTION, EVENT_INSET};
    if (!before->take || !after->take)
        return;
    const EventKind kind = kinds[ss_between(random, 0, SS_COUNT(kinds) - 1)];
    Event event = ss_event(random, kind, 1, picture_at(random_take(random, material, NULL), 10));
    event.start = -ss_between(random, 0, event.length);
    put_event(after, event);
    event.start += time;
    put_event(before, event);
}

VECTORISED(static, grade, (Canvas * canvas, const Look *look), (canvas, look)) {
    const Pixel scale = {look->gain, look->gain * look->saturation, look->gain * look->saturation};
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const float dx = at.x - look->lit.x, dy = 0.7f * (at.y - look->lit.y);
        const Pixel lit = *pixel * scale * (1 / (1 + look->vignette * (dx * dx + dy * dy))) + (Pixel){look->lift};
        *pixel = lit + look->tint * lit[0];
    }
    ss_canvas_clip(canvas);
}

static void add_snow(Canvas *canvas, uint32_t seed, int time) {
    const float depth = 0.05f + 0.5f * ss_hash(seed, 1, -1), streaks = ss_hash(seed, 2, -1) * ss_hash(seed, 3, -1);
    for (int i = 0; i < canvas->width * canvas->height; i++)
        canvas->pixels[i][0] +=
            depth * (ss_hash(seed, time, i) - 0.5f + streaks * (ss_hash(seed + 1, time, i / canvas->width) - 0.5f));
}

static void draw_slide(const Shot *shot, int time, PictureSize stored, Canvas *canvas, Canvas *spare) {
    ss_slide_draw(canvas, &shot->slide, time);
    if (!shot->inset)
        return;
    ss_canvas_shoot(spare, picture_at(shot->inset, shot->inset_first + shot->inset_speed * (float)time), stored,
                    (CameraView){.zoom = 1}, 1);
    ss_canvas_blur(spare, (CanvasPoint){0.02f, 0.035f});
    const float size = shot->inset_size;
    ss_inset_draw(canvas, spare, (CanvasPoint){0.95f - size, 0.8f - size}, (CanvasPoint){size, size}, 1);
}

void ss_shot_draw(const Shot *shot, int time, PictureSize stored, Canvas *canvas, Canvas *spare) {
    const float moment = (float)(time - time % shot->hold);
    const CameraView view = view_at(shot, moment), next = view_at(shot, moment + shot->shutter / 2);
    float softness = shot->look.softness;
    for (int i = 0; i < shot->event_count; i++)
        softness += ss_event_defocus(&shot->events[i], time);
    if (shot->take)
        ss_canvas_shoot(canvas, picture_at(shot->take, take_position(shot, time)), stored, view, 1);
    else
        ss_canvas_fill(canvas, shot->card);
    for (int i = 0; i < shot->event_count; i++)
        ss_event_paint(&shot->events[i], time, view, canvas, spare, stored);
    ss_canvas_blur(canvas, (CanvasPoint){softness + fabsf(next.centre.x - view.centre.x) * view.zoom,
                                         1.7f * softness + fabsf(next.centre.y - view.centre.y) * view.zoom});
    grade(canvas, &shot->look);
    for (int i = 0; i < shot->event_count; i++)
        ss_event_overlay(&shot->events[i], time, canvas);
    if (shot->snow)
        add_snow(canvas, shot->seed, time);
    if (shot->is_desktop)
        ss_desktop_draw(canvas, &shot->desktop, time);
    if (shot->is_slide)
        draw_slide(shot, (int)moment, stored, canvas, spare);
    if (shot->titled) {
        Panel title = shot->title;
        title.half_size = (CanvasPoint){title.half_size.x * view.zoom, title.half_size.y * view.zoom};
        ss_panel_draw(canvas, &title, 1);
    }
}
