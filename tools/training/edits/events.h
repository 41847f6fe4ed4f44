/* Things that happen within a shot and must not be taken for transitions. */
#pragma once

#include "tools/training/edits/graphics.h"
#include "tools/training/footage.h"

typedef enum {
    EVENT_FLASH,
    EVENT_STROBE,
    EVENT_LIGHTING,
    EVENT_SPOTLIGHTS,
    EVENT_EXPLOSION,
    EVENT_OCCLUDER,
    EVENT_CROWD,
    EVENT_CAPTION,
    EVENT_WHIP_PAN,
    EVENT_REVEAL, /* a pan to another part of the scene */
    EVENT_BLACKOUT,
    EVENT_WHITEOUT,
    EVENT_INSET,
    EVENT_ENTRANCE, /* a thing comes in or comes close, and stays */
    EVENT_ZOOM,
    EVENT_SHAKE,
    EVENT_DEFOCUS,
    EVENT_FREEZE,
    EVENT_DROPPED_FRAMES,
    EVENT_REGRADE, /* night mode, or a stage's lights changing colour */
    EVENT_POSES,   /* a drawn figure jumps from pose to pose before a background that stays */
    EVENT_ROLL,    /* a tape loses its vertical hold */
    EVENT_JOLT,    /* a sudden move that is over within a few frames */
    EVENT_KINDS
} EventKind;

typedef struct {
    EventKind kind;
    int start, length; /* in the shot's frames */
    float strength;
    CanvasPoint place, heading;
    Pixel colour;
    Panel panel;
    const uint8_t *texture; /* a stored picture */
    uint32_t seed;
} Event;

EventKind ss_random_event_kind(Random *random);
Event ss_event(Random *random, EventKind kind, int shot_length, const uint8_t *texture);

/* What it does to the camera, to the focus and to time. */
void ss_event_move(const Event *event, float time, CameraView *view);
float ss_event_defocus(const Event *event, int time);
int ss_event_time(const Event *event, int time);

/* What it does to the scene, before the camera's exposure. `spare` is scratch. */
void ss_event_paint(const Event *event, int time, CameraView view, Canvas *canvas, Canvas *spare, PictureSize stored);

/* What it lays over the finished picture. */
void ss_event_overlay(const Event *event, int time, Canvas *canvas);
