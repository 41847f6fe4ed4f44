/* Any frame by its number. The latest are kept, so that stepping back rarely decodes. */
#pragma once

#include "decode/frame_reader.h"
#include "export/pictures/canvas.h"
#include "result/frame_log.h"

enum { MOST_KEPT_FRAMES = 32 };

typedef struct {
    Reader reader;
    const shotseg_video *video;
    const FrameLog *log;
    AVFrame *kept[MOST_KEPT_FRAMES]; /* by their numbers, modulo the capacity */
    int64_t numbers[MOST_KEPT_FRAMES];
    int capacity;
} Frames;

bool frames_open(Frames *frames, const shotseg_video *video, const FrameLog *log, int threads, shotseg_error *error);

/* Valid until the next call; NULL if it cannot be decoded. */
const AVFrame *frames_get(Frames *frames, int64_t number);

void frames_close(Frames *frames);

/* One frame as last shown somewhere. Starts zeroed. */
typedef struct {
    Display display;
    cairo_surface_t *surface;
    int64_t number;
    int width, height; /* the room that it was made for */
} Shown;

/* The frame as a picture that fits the room; NULL if it cannot be decoded. */
cairo_surface_t *shown_update(Shown *shown, Frames *frames, int64_t number, int width, int height);
void shown_free(Shown *shown);
