/* A Signature records what a shot looks like, so that it can be found again. It holds a View of each of a few frames
 * that differ from each other. A View is the covariances of five regions of the frame, and a sketch of it. */
#pragma once

#include "base/arena.h"
#include "vision/find/covariance.h"
#include "vision/find/sketch.h"

enum {
    VIEW_WIDTH = SKETCH_WIDTH * SKETCH_SHRINK,
    VIEW_HEIGHT = SKETCH_HEIGHT * SKETCH_SHRINK,
    VIEW_REGIONS = 5,
    MAX_VIEWS = 12
};
enum { TILE_PIXELS = 8, VIEW_TILES = VIEW_WIDTH / TILE_PIXELS * VIEW_HEIGHT / TILE_PIXELS };

/* One picture: the whole of it, and its left, right, upper and lower halves. */
typedef struct {
    int64_t frame;
    Covariance regions[VIEW_REGIONS];
    uint16_t tiles[VIEW_TILES]; /* sums of R, G and B; for grouping, and not stored */
    bool sketched;              /* the published method has no sketches */
    Sketch sketch;
    SketchPattern pattern;
} View;

/* `rgb` is the picture squeezed to VIEW_WIDTH x VIEW_HEIGHT. */
bool ss_view_of(Runner *runner, const uint8_t *rgb, int64_t frame, View *view, shotseg_error *error);

/* The mean over the regions. The worst is left out, so that a caption or a hand in one does little harm.
 * A distance beyond `limit` may be given as infinite. */
double ss_view_distance(const View *a, const View *b, double limit);

/* Makes the covariances those of the same picture in gray. */
void ss_view_drop_colour(View *view);

/* The correlation of two views' sketches, from -1 to 1. It is 0 unless both views have a sketch. */
double ss_view_likeness(const View *a, const View *b);

/* Starts zeroed. */
typedef struct {
    View views[MAX_VIEWS];
    double gaps[MAX_VIEWS]; /* from each view to the one before */
    int count;
} Signature;

/* Takes a shot's views in order, and keeps those that differ most. */
void ss_signature_add(Signature *signature, const View *view);

/* The distance from `view` to the signature's nearest view, whose index goes to `nearest`. The distance is reduced
 * where the sketches agree. */
double ss_signature_distance(const Signature *signature, const View *view, double limit, int *nearest);

/* The `signature` of a shot; NULL if memory ran out. */
const shotseg_signature *ss_signature_store(const Signature *signature, Arena *arena);
/* False for NULL, and for a version or a content that is not understood. */
bool ss_signature_read(const shotseg_signature *saved, Signature *signature);
