#include "tools/training/edits/effect.h"

#include "tools/training/edits/graphics.h"

#include <string.h>

typedef enum {
    EDGE,
    IRIS,
    BOX,
    DOORS,
    CLOCK,
    BLOCKS,
    BLINDS,
    BANNER,
    STINGER,
    PUSH,
    SLIDE,
    SQUEEZE,
    GROW,
    CURVE,   /* a bent or wavy edge */
    STREAKS, /* each band of the picture at its own time */
    SLICES,
    STAR,
    BY_LIGHT, /* the new picture shows through the old one's shadows or highlights first */
    KEYHOLE,  /* an iris closes on a plain colour, and opens on the new picture */
    WIPE_KINDS
} WipeKind;
typedef enum { ZOOM_THROUGH, BLUR_THROUGH, BURN, SPIN, MOSAIC, GLITCH, OTHER_KINDS } OtherKind;

static int log_between(Random *random, int low, int high) {
    return (int)ss_log_uniform(random, (float)low, (float)high + 1);
}

static void plan_fade(Random *random, Effect *effect) {
    const int sides = ss_between(random, 0, 9),
              blank = ss_chance(random, 0.1f) ? ss_between(random, 32, 70) : log_between(random, 1, 25) - 1;
    effect->fade_out = sides < 3 ? 0 : log_between(random, sides < 7 ? 1 : 2, 40);
    effect->fade_in = sides > 7 ? 0 : log_between(random, sides > 6 ? 1 : 2, 40);
    effect->length = effect->fade_out + blank + effect->fade_in;
    if (ss_chance(random, 0.08f)) /* a blank between two cuts */
        *effect = (Effect){SHOTSEG_FADE, ss_between(random, 6, 50), .seed = effect->seed};
}

Effect ss_push_effect(Random *random) {
    const uint32_t seed = (uint32_t)ss_random(random);
    return (Effect){SHOTSEG_WIPE, log_between(random, 4, 30), .variant = PUSH, .seed = seed};
}

Effect ss_random_effect(Random *random, float gradual_share) {
    Effect effect = {SHOTSEG_CUT, .seed = (uint32_t)ss_random(random)};
    const int draw = ss_between(random, 0, 99);
    if (!ss_chance(random, gradual_share)) {
        effect.length = (draw < 11) + (draw < 3);
    } else if (draw < 40) {
        effect.type = SHOTSEG_DISSOLVE;
        effect.length = draw < 6    ? log_between(random, 2, 5)
                        : draw < 36 ? log_between(random, 5, 45)
                                    : log_between(random, 45, 150);
    } else if (draw < 63) {
        effect.type = SHOTSEG_FADE;
        plan_fade(random, &effect);
    } else if (draw < 89) {
        effect.type = SHOTSEG_WIPE;
        effect.length = log_between(random, 4, 60);
        static const WipeKind common[] = {EDGE, CURVE, PUSH, PUSH, BANNER, STINGER, IRIS};
        effect.variant =
            ss_chance(random, 0.45f) ? (int)common[draw % SS_COUNT(common)] : ss_between(random, 0, WIPE_KINDS - 1);
        if (effect.variant == STINGER)
            effect.length = log_between(random, 5, 45);
        if (effect.variant == PUSH)
            effect = ss_push_effect(random);
    } else {
        effect.type = SHOTSEG_OTHER;
        effect.length = log_between(random, 3, 22);
        effect.variant = ss_between(random, 0, OTHER_KINDS - 1);
    }
    return effect;
}

/* One of an effect's further settings, from 0 to 1. */
static float trait(const Effect *effect, int which) {
    return ss_hash(effect->seed, which, -1);
}

static float curved(const Effect *effect, float progress) {
    const float kind = trait(effect, 0);
    return kind < 0.55f  ? progress
           : kind < 0.8f ? (progress + 2 * ss_ease(progress)) / 3
                         : powf(progress, 0.6f + trait(effect, 1));
}

static void combine(Canvas *from, const Canvas *to, float from_share, float to_share, Pixel added) {
    for (int i = 0; i < from->width * from->height; i++)
        from->pixels[i] = from->pixels[i] * from_share + to->pixels[i] * to_share + added;
    ss_canvas_clip(from);
}

static void dissolve(const Effect *effect, float share, Canvas *from, const Canvas *to) {
    if (trait(effect, 2) < 0.15f) { /* in linear light, as film does it */
        for (int i = 0; i < from->width * from->height; i++) {
            const float a = from->pixels[i][0], b = to->pixels[i][0];
            from->pixels[i] = ss_mix(from->pixels[i], to->pixels[i], share);
            from->pixels[i][0] = sqrtf(a * a + (b * b - a * a) * share);
        }
        return;
    }
    /* Additive dissolves brighten midway, and optical ones often dip. */
    const float bulge = trait(effect, 2) < 0.3f ? (3.2f * trait(effect, 3) - 1.2f) * share * (1 - share) : 0;
    combine(from, to, (1 - share) * (1 + bulge), share * (1 + bulge), (Pixel){0});
}

static void fade(const Effect *effect, int index, Canvas *from, const Canvas *to) {
    const int left = effect->length - index;
    const bool fading_out = index < effect->fade_out;
    const float ramp = fading_out ? 1 - (float)(index + 1) / (float)(effect->fade_out + 1)
                                  : ss_unit(1 - (float)left / (float)(effect->fade_in + 1));
    const float shown = powf(curved(effect, ramp), trait(effect, 5) < 0.25f ? 2 : 1),
                shade = trait(effect, 2) < 0.2f   ? 1
                        : trait(effect, 2) < 0.3f ? 0.06f * trait(effect, 4)
                                                  : 0;
    /* Some fades shift the levels, so that shadows or highlights go first. */
    const float shift = trait(effect, 3) < 0.25f ? (shade == 1 ? 0.9f : -0.35f) * shown * (1 - shown) : 0;
    combine(from, to, fading_out ? shown : 0, fading_out ? 0 : shown, (Pixel){shade * (1 - shown) + shift});
}

static CanvasPoint heading(const Effect *effect, bool any_angle) {
    const float turns = any_angle && trait(effect, 2) < 0.3f ? trait(effect, 3)
                        : trait(effect, 3) < 0.7f            ? (float)(trait(effect, 3) < 0.35f) / 2
                                                             : 0.25f + (float)(trait(effect, 3) < 0.85f) / 2;
    return (CanvasPoint){cosf(2 * (float)M_PI * turns), sinf(2 * (float)M_PI * turns)};
}

/* When, from 0 to 1, a wipe reaches a place. */
static float arrival(const Effect *effect, CanvasPoint way, int pieces, CanvasPoint at) {
    const float along = (at.x * way.x + at.y * way.y) / (fabsf(way.x) + fabsf(way.y)) / 2 + 0.5f;
    const float across = at.y * way.x - at.x * way.y;
    switch (effect->variant) {
    case IRIS:
    case KEYHOLE:
        return sqrtf((at.x * at.x + 0.32f * at.y * at.y) / 1.32f);
    case BOX:
        return SS_MAX(fabsf(at.x), fabsf(at.y));
    case DOORS:
        return fabsf(2 * along - 1);
    case CLOCK:
        return atan2f(-at.x, at.y) / (2 * (float)M_PI) + 0.5f;
    case BLOCKS:
        return ss_hash(effect->seed, (int)((at.x + 1) * (float)pieces), (int)((at.y + 1) * (float)pieces * 0.7f));
    case BLINDS:
        return along * (float)pieces - (float)(int)(along * (float)pieces);
    case CURVE:
        return ss_unit(0.2f + 0.6f * along + 0.2f * ss_wander(effect->seed, (across + 2) * (float)pieces * 0.3f));
    case STREAKS:
        return 0.6f * along + 0.4f * ss_hash(effect->seed, (int)((across + 2) * (float)(pieces * pieces) / 4), 0);
    case SLICES:
        return 0.6f * along + 0.4f * (along * (float)pieces - (float)(int)(along * (float)pieces));
    case STAR:
        return ss_unit(sqrtf((at.x * at.x + 0.32f * at.y * at.y) / 1.32f) *
                       (0.85f + 0.15f * cosf((float)(pieces % 5 + 3) * atan2f(at.x, at.y))));
    default:
        return along;
    }
}

static void wipe(const Effect *effect, float progress, Canvas *from, const Canvas *to) {
    const CanvasPoint way = heading(effect, true);
    const int pieces = 2 + (int)(14 * trait(effect, 4) * trait(effect, 4));
    const float soft = trait(effect, 5) < 0.45f ? 0.01f : 0.7f * trait(effect, 6);
    /* A band wider than the picture hides it for a while, as in a news programme. */
    const float rim = effect->variant != BY_LIGHT && trait(effect, 13) < 0.3f ? 0.02f + 0.25f * trait(effect, 7) : 0;
    const float band = effect->variant == BANNER ? 0.05f + 2 * trait(effect, 7) * trait(effect, 7) : rim;
    const float front = progress * (1 + soft + band);
    const bool inwards = trait(effect, 8) < 0.4f;
    const Pixel banner = {trait(effect, 9), 0.4f * trait(effect, 10) - 0.2f, 0.4f * trait(effect, 11) - 0.2f};
    FOR_EACH_PIXEL(from, pixel, at) {
        const float when = effect->variant == BY_LIGHT ? ss_unit((*pixel)[0]) : arrival(effect, way, pieces, at);
        const float past = front - (inwards ? 1 - when : when);
        if (past > 0 && past < band)
            *pixel = banner * (0.7f + 0.6f * ss_hash(effect->seed, (int)(past * (float)pieces),
                                                     (int)(at.y * 3 * trait(effect, 12) + 3)));
        else
            *pixel = ss_mix(*pixel, to->pixels[pixel - from->pixels], ss_unit((past - band) / soft));
    }
}

static void keyhole(const Effect *effect, float progress, Canvas *from, const Canvas *to) {
    const float opening = fabsf(2 * progress - 1);
    const Pixel plain = {trait(effect, 4) < 0.6f ? 0 : trait(effect, 5)};
    FOR_EACH_PIXEL(from, pixel, at) {
        if (arrival(effect, (CanvasPoint){1, 0}, 1, at) > opening)
            *pixel = plain;
        else if (progress > 0.5f)
            *pixel = to->pixels[pixel - from->pixels];
    }
}

/* A moving graphic with a logo sweeps in, hides the cut and sweeps out, as around a replay. */
static void stinger(const Effect *effect, float progress, Canvas *from, const Canvas *to, Canvas *graphic) {
    const CanvasPoint way = heading(effect, true);
    Random random = {effect->seed};
    const Pixel dark = ss_random_colour(&random, 0.05f, 0.5f, 0.3f), light = ss_random_colour(&random, 0.3f, 1, 0.3f);
    Panel logo = ss_title_panel(&random);
    const float stripes = ss_log_uniform(&random, 1, 9), pace = ss_uniform(&random, -8, 8),
                bend = ss_chance(&random, 0.5f) ? ss_uniform(&random, -0.25f, 0.25f) : 0,
                sweep = ss_uniform(&random, 0.25f, 0.55f), size = expf(ss_uniform(&random, -1, 2) * progress);
    const bool returns = ss_chance(&random, 0.3f);
    FOR_EACH_PIXEL(graphic, pixel, at) {
        const float across = at.y * way.x - at.x * way.y,
                    along = at.x * way.x + at.y * way.y + 4 * bend * across * across;
        *pixel = ss_mix(dark, light, ss_ease(0.3f + ss_wander(effect->seed, stripes * along + pace * progress)));
    }
    logo.centre = (CanvasPoint){0.8f * (progress - 0.5f) * way.x, 0.8f * (progress - 0.5f) * way.y};
    logo.half_size = (CanvasPoint){logo.half_size.x * size, logo.half_size.y * size};
    ss_panel_draw(graphic, &logo, trait(effect, 4) < 0.7f);
    FOR_EACH_PIXEL(from, pixel, at) {
        const float across = at.y * way.x - at.x * way.y,
                    when = ss_unit(arrival(effect, way, 1, at) + bend * across * across);
        const ptrdiff_t i = pixel - from->pixels;
        if (progress > sweep * when)
            *pixel = progress > 1 - sweep * (returns ? when : 1 - when) ? to->pixels[i] : graphic->pixels[i];
    }
}

static void copy(Canvas *to, const Canvas *from) {
    memcpy(to->pixels, from->pixels, sizeof(Pixel) * from->width * from->height);
}

static void push(const Effect *effect, float progress, bool old_moves, bool new_moves, Canvas *from, const Canvas *to,
                 Canvas *spare) {
    const CanvasPoint way = heading(effect, false);
    copy(spare, from);
    FOR_EACH_PIXEL(from, pixel, at) {
        const CanvasPoint old = {at.x + 2 * progress * way.x, at.y + 2 * progress * way.y};
        const CanvasPoint new = {old.x - 2 * way.x, old.y - 2 * way.y};
        *pixel = old.x * way.x + old.y * way.y < 1 ? ss_canvas_at(spare, old_moves ? old : at)
                                                   : ss_canvas_at(to, new_moves ? new : at);
    }
}

/* The new picture widens as the old one narrows, as on a turning cube. */
static void squeeze(const Effect *effect, float progress, Canvas *from, const Canvas *to, Canvas *spare) {
    const CanvasPoint way = heading(effect, false);
    copy(spare, from);
    FOR_EACH_PIXEL(from, pixel, at) {
        const float along = (at.x * way.x + at.y * way.y + 1) / 2;
        const float moved = 2 * ((along < progress ? along / progress : (along - progress) / (1 - progress)) - along);
        *pixel = ss_canvas_at(along < progress ? to : spare, (CanvasPoint){at.x + moved * way.x, at.y + moved * way.y});
    }
}

/* The new picture grows from a point, or the old one shrinks to it. */
static void grow(const Effect *effect, float progress, Canvas *from, const Canvas *to, Canvas *spare) {
    const bool shrinks = trait(effect, 4) < 0.5f;
    const float size = shrinks ? 1 - progress : progress, away = trait(effect, 5) < 0.5f ? 0 : 1 - size;
    copy(spare, shrinks ? from : to);
    if (shrinks)
        copy(from, to);
    ss_inset_draw(from, spare, (CanvasPoint){away * (2 * trait(effect, 6) - 1), away * (2 * trait(effect, 7) - 1)},
                  (CanvasPoint){size, size}, 1);
}

/* Magnifies and turns, smearing along the way. */
static void zoom(Canvas *canvas, float power, float turn, Canvas *spare) {
    enum { TAPS = 4 };
    float cosines[TAPS], sines[TAPS];
    for (int tap = 0; tap < TAPS; tap++) {
        const float scale = expf(-power) * (1 - 0.06f * power * (float)tap), angle = turn * (1 - 0.05f * (float)tap);
        cosines[tap] = scale * cosf(angle);
        sines[tap] = scale * sinf(angle);
    }
    copy(spare, canvas);
    FOR_EACH_PIXEL(canvas, pixel, at) {
        Pixel sum = {0};
        for (int tap = 0; tap < TAPS; tap++)
            sum += ss_canvas_at(spare, (CanvasPoint){cosines[tap] * at.x - sines[tap] * at.y / ASPECT,
                                                     sines[tap] * at.x * ASPECT + cosines[tap] * at.y});
        *pixel = sum / TAPS;
    }
}

/* `size` is that of a tile, in half pictures. */
static void mosaic(Canvas *canvas, float size, Canvas *spare) {
    copy(spare, canvas);
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const float tall = size * ASPECT;
        *pixel = ss_canvas_at(spare, (CanvasPoint){roundf(at.x / size) * size, roundf(at.y / tall) * tall});
    }
}

/* Bands of the picture slip sideways, and its colours part from it. */
static void glitch(Canvas *canvas, uint32_t seed, float reach, Canvas *spare) {
    const float bands = 2 + 10 * ss_hash(seed, 0, -1);
    copy(spare, canvas);
    FOR_EACH_PIXEL(canvas, pixel, at) {
        const int band = (int)((at.y + 1) * bands);
        const float slip = reach * (2 * ss_hash(seed, band, 0) - 1);
        const Pixel moved = ss_canvas_at(spare, (CanvasPoint){at.x + slip, at.y});
        *pixel =
            (Pixel){moved[0], (*pixel)[1] + 0.3f * slip, moved[2] + 0.3f * reach * (ss_hash(seed, band, 1) - 0.5f)};
    }
}

static void other(const Effect *effect, float progress, Canvas *from, Canvas *to, Canvas *spare) {
    const float peak = 1 - fabsf(2 * progress - 1), power = 0.4f + trait(effect, 4);
    const float share = ss_unit((progress - 0.5f) / (0.01f + trait(effect, 5) * trait(effect, 5)) + 0.5f);
    if (effect->variant == ZOOM_THROUGH) {
        zoom(from, 2.5f * power * fminf(progress, 0.6f), 0, spare);
        zoom(to, trait(effect, 6) < 0.6f ? 2.5f * power * fminf(1 - progress, 0.6f) : 0, 0, spare);
    } else if (effect->variant == SPIN) {
        const float turn = trait(effect, 6) < 0.5f ? 5 * power : -5 * power, left = 1 - progress;
        zoom(from, power * progress, turn * progress * progress, spare);
        zoom(to, power * left, -turn * left * left, spare);
    }
    const float glare = effect->variant == BURN || trait(effect, 7) < 0.25f ? 0.6f * power * peak : 0;
    const Pixel light = {0.7f, -0.2f * trait(effect, 8) * trait(effect, 9), 0.2f * trait(effect, 8) * trait(effect, 9)};
    combine(from, to, (1 - share) * (1 + 1.5f * glare), share * (1 + 1.5f * glare), light * glare);
    if (effect->variant == MOSAIC)
        mosaic(from, 0.01f + 0.15f * power * peak, spare);
    if (effect->variant == GLITCH)
        glitch(from, effect->seed + (uint32_t)(1000 * progress), 0.4f * power * sqrtf(peak), spare);
    if (effect->variant == BLUR_THROUGH && trait(effect, 10) < 0.5f) /* sideways, as a whip pan */
        ss_canvas_blur(from, (CanvasPoint){0.5f * power * peak, 0});
    else if (effect->variant == BLUR_THROUGH)
        ss_canvas_blur(from, (CanvasPoint){0.15f * power * peak, 0.25f * power * peak});
}

void ss_effect_draw(const Effect *effect, int index, Canvas *from, Canvas *to, Canvas *spare) {
    const float progress = (float)(index + 1) / (float)(effect->length + 1);
    const bool uncovers = trait(effect, 4) < 0.5f;
    if (effect->type == SHOTSEG_CUT) { /* two fields, or a frame-rate converter, mixed the frame */
        const float share =
            progress + (trait(effect, 0) < 0.5f ? 0 : 0.7f * (trait(effect, 1) - 0.5f) / (float)effect->length);
        combine(from, to, 1 - share, share, (Pixel){0});
    } else if (effect->type == SHOTSEG_DISSOLVE) {
        dissolve(effect, curved(effect, progress), from, to);
    } else if (effect->type == SHOTSEG_FADE) {
        fade(effect, index, from, to);
    } else if (effect->type == SHOTSEG_OTHER) {
        other(effect, progress, from, to, spare);
    } else if (effect->variant == PUSH || effect->variant == SLIDE) {
        push(effect, trait(effect, 14) < 0.4f ? (progress + 4 * ss_ease(progress)) / 5 : curved(effect, progress),
             effect->variant == PUSH || uncovers, effect->variant == PUSH || !uncovers, from, to, spare);
    } else if (effect->variant == STINGER) {
        stinger(effect, curved(effect, progress), from, to, spare);
    } else if (effect->variant == KEYHOLE) {
        keyhole(effect, curved(effect, progress), from, to);
    } else if (effect->variant == SQUEEZE) {
        squeeze(effect, curved(effect, progress), from, to, spare);
    } else if (effect->variant == GROW) {
        grow(effect, curved(effect, progress), from, to, spare);
    } else {
        wipe(effect, curved(effect, progress), from, to);
    }
    if (effect->type == SHOTSEG_WIPE && effect->variant == PUSH && trait(effect, 12) < 0.5f) { /* with motion blur */
        const CanvasPoint way = heading(effect, false);
        const float smear = 4.5f * trait(effect, 13) * sinf((float)M_PI * progress) / (float)effect->length;
        ss_canvas_blur(from, (CanvasPoint){smear * fabsf(way.x), smear * fabsf(way.y)});
    }
}
