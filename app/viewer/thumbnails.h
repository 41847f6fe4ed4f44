/* The small pictures of the list of shots. A thread decodes them with a reader of its own, so that the window never
 * waits for one. It works only on those that the list last asked for, so scrolling quickly leaves no backlog. */
#pragma once

#include "decode/frame_reader.h"
#include "export/pictures/canvas.h"
#include "result/frame_log.h"

#include <glib.h>

enum { THUMBNAIL_WIDTH = 80, THUMBNAIL_HEIGHT = 45 };

/* Starts zeroed. */
typedef struct {
    shotseg_video video; /* a copy, since a growing result changes its own */
    Reader reader;
    GThread *thread;
    GMutex lock; /* of the members below */
    GCond asked;
    GArray *wanted;       /* in the order of asking */
    GHashTable *surfaces; /* by frame; NULL for one that cannot be decoded */
    bool decoding, stopping;
    bool unseen; /* one has been made since the list last asked */
} Thumbnails;

bool thumbnails_start(Thumbnails *thumbnails, const shotseg_video *video, shotseg_error *error);
/* Safe on a zeroed one, and leaves one. */
void thumbnails_stop(Thumbnails *thumbnails);

/* Call this before asking for those of a new drawing of the list. */
void thumbnails_begin(Thumbnails *thumbnails);
/* NULL if it has not been made yet. It is valid until the next thumbnails_begin(). */
cairo_surface_t *thumbnails_get(Thumbnails *thumbnails, const FrameLog *log, int64_t frame);

/* Whether drawing the list again, now or soon, would show more. */
bool thumbnails_pending(Thumbnails *thumbnails);
