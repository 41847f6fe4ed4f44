/* Decodes any frame of the video by its number. The latest frames are cached, so that stepping back rarely decodes. */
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

/* One place in the window that shows a frame, with the scaled picture that it last showed. Starts zeroed. */
typedef struct {
    Display display;
    cairo_surface_t *surface;
    int64_t number;
    int width, height; /* the size that the picture was scaled to fit */
} FrameView;

/* The frame, scaled to fit `width` by `height`. The view owns the surface. NULL if the frame cannot be decoded. */
cairo_surface_t *frame_view_update(FrameView *view, Frames *frames, int64_t number, int width, int height);
void frame_view_free(FrameView *view);
