/* One shot of a synthetic edit: a take or a title card, seen by a camera of our own, graded, with events. */
#pragma once

#include "tools/training/edits/desktop.h"
#include "tools/training/edits/events.h"
#include "tools/training/edits/slide.h"

enum { MOST_EVENTS = 3 };

typedef struct {
    float gain, lift, saturation;
    float vignette; /* how far the light falls off from `lit` */
    CanvasPoint lit;
    Pixel tint;
    float softness;
} Look;

typedef struct {
    Pixel card;
    Panel title;
    Look look;
    Event events[MOST_EVENTS];
    int event_count;
    bool titled, is_slide, is_desktop, is_showcase, snow;
    Desktop desktop;
    Slide slide;
    const Take *inset; /* a speaker or a figure on a slide, or NULL */
    float inset_first, inset_speed, inset_size;
    const Take *take; /* NULL for a plain card */

    float first, speed; /* in the take's frames; it plays back and forth */
    int hold;           /* frames for which each picture stays, as in cartoons */

    CameraView view;
    CanvasPoint drift;
    float zoom_rate, roll_rate, unsteadiness, shutter;
    uint32_t seed;
} Shot;

/* A look for a whole edit. */
Look ss_random_look(Random *random);

/* `pace` from 0 to 1 says how wild the motion is. */
Shot ss_random_shot(Random *random, const Material *material, Look look, float pace, int length);

/* Another shot of the scene that `before` shows at `time`: a jump cut, a new framing or another take of its group. */
Shot ss_related_shot(Random *random, const Material *material, const Shot *before, int time, float pace, int length);

/* A shot of another scene whose colours and layout are like those of `before`. */
Shot ss_similar_shot(Random *random, const Material *material, const Shot *before, int time, float pace, int length);

/* Lets an event run through a cut, as a strobe or an explosion does. `time` is that of the cut in `before`. */
void ss_share_event(Random *random, const Material *material, Shot *before, int time, Shot *after);

/* A whole video as it is, but for framing and grade. */
Shot ss_plain_shot(Random *random, const Take *take, Look look);

/* What the slides of a talk share, and one of them. */
Shot ss_slide_design(Random *random, const Material *material);
Shot ss_next_slide(Random *random, const Material *material, const Shot *design, int length);
Shot ss_desktop_shot(Random *random, const Material *material);
/* Leaves one picture. */
void ss_shot_freeze(Shot *shot);

void ss_shot_draw(const Shot *shot, int time, PictureSize stored, Canvas *canvas, Canvas *spare);
