#include "vision/find/signature.h"

#include "base/list.h"

#include <glib.h>
#include <string.h>

enum { SIGNATURE_VERSION = 1, STORED_UNITS = 128 /* of a factor's entry, in 16 little-endian bits */ };

static const double NEW_VIEW = 0.6, NEW_SKETCH = 0.15; /* the change at which a picture is worth keeping */

typedef int16_t StoredView[VIEW_REGIONS][FACTOR_ENTRIES];

bool ss_view_of(Runner *runner, const uint8_t *rgb, int64_t frame, View *view, shotseg_error *error) {
    enum { W = VIEW_WIDTH, H = VIEW_HEIGHT };
    static const Box boxes[VIEW_REGIONS] = {
        {0, 0, W, H}, {0, 0, W / 2, H}, {W / 2, 0, W / 2, H}, {0, 0, W, H / 2}, {0, H / 2, W, H / 2}};
    *view = (View){frame, .sketched = true, ss_sketch_of(rgb)};
    view->pattern = ss_pattern_of(&view->sketch);
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) {
            const uint8_t *pixel = rgb + 3 * (y * W + x);
            view->tiles[y / TILE_PIXELS * (W / TILE_PIXELS) + x / TILE_PIXELS] += pixel[0] + pixel[1] + pixel[2];
        }
    return ss_covariances(runner, &(Regions){rgb, {W, H}, LAYOUT_FEATURES, boxes, VIEW_REGIONS}, view->regions, error);
}

static double mean_without_worst(const View *a, const View *b, bool exact) {
    double sum = 0, worst = 0;
    for (int i = 0; i < VIEW_REGIONS; i++) {
        const double distance = exact ? ss_covariance_distance(&a->regions[i], &b->regions[i], LAYOUT_FEATURES)
                                      : ss_covariance_bound(&a->regions[i], &b->regions[i]);
        sum += distance;
        worst = fmax(worst, distance);
    }
    return (sum - worst) / (VIEW_REGIONS - 1);
}

double ss_view_distance(const View *a, const View *b, double limit) {
    const double lower_bound = mean_without_worst(a, b, false);
    return lower_bound < limit ? mean_without_worst(a, b, true) : INFINITY;
}

void ss_view_drop_colour(View *view) {
    for (int region = 0; region < VIEW_REGIONS; region++)
        ss_covariance_drop_colour(&view->regions[region]);
}

double ss_view_likeness(const View *a, const View *b) {
    return a->sketched && b->sketched ? ss_pattern_likeness(&a->pattern, &b->pattern) : 0;
}

/* A pan along a hedge changes the sketch, and hardly the covariances. */
static double gap_between(const View *a, const View *b) {
    const double moved = (ss_view_likeness(a, a) + ss_view_likeness(b, b)) / 2 - ss_view_likeness(a, b);
    return fmax(ss_view_distance(a, b, INFINITY), NEW_VIEW * moved / NEW_SKETCH);
}

/* Drops the view that is nearest to its two neighbours. The first and the last view always stay. */
static void make_room(Signature *signature) {
    int least = 1;
    for (int i = 2; i < MAX_VIEWS - 1; i++)
        if (signature->gaps[i] + signature->gaps[i + 1] < signature->gaps[least] + signature->gaps[least + 1])
            least = i;
    signature->count--;
    const int following = signature->count - least;
    memmove(signature->views + least, signature->views + least + 1, following * sizeof(View));
    memmove(signature->gaps + least, signature->gaps + least + 1, following * sizeof(double));
    signature->gaps[least] = gap_between(&signature->views[least - 1], &signature->views[least]);
}

void ss_signature_add(Signature *signature, const View *view) {
    const double gap = signature->count ? gap_between(&signature->views[signature->count - 1], view) : INFINITY;
    if (gap < NEW_VIEW)
        return;
    if (signature->count == MAX_VIEWS)
        make_room(signature);
    signature->gaps[signature->count] = gap;
    signature->views[signature->count++] = *view;
}

double ss_signature_distance(const Signature *signature, const View *view, double limit, int *nearest) {
    double least = INFINITY;
    *nearest = 0;
    for (int i = 0; i < signature->count; i++) {
        const double share = SS_CLAMP(2 * (1 - ss_view_likeness(view, &signature->views[i])), 0.01, 1);
        const double distance = share * ss_view_distance(view, &signature->views[i], fmin(least, limit) / share);
        if (distance < least) {
            least = distance;
            *nearest = i;
        }
    }
    return least;
}

static bool store_view(const View *view, shotseg_view *stored, Arena *arena) {
    StoredView entries;
    for (int region = 0; region < VIEW_REGIONS; region++)
        for (int i = 0; i < FACTOR_ENTRIES; i++)
            entries[region][i] = GINT16_TO_LE((int16_t)lroundf(view->regions[region].factor[i] * STORED_UNITS));
    g_autofree char *covariances = g_base64_encode((const uint8_t *)entries, sizeof entries);
    *stored = (shotseg_view){view->frame, ss_arena_text(arena, covariances)};
    if (!view->sketched)
        return stored->covariances;
    g_autofree char *sketch = g_base64_encode(view->sketch.tones, SKETCH_CELLS);
    stored->sketch = ss_arena_text(arena, sketch);
    return stored->covariances && stored->sketch;
}

const shotseg_signature *ss_signature_store(const Signature *signature, Arena *arena) {
    shotseg_view *views = ss_arena_zeroed(arena, signature->count * sizeof *views);
    if (!views)
        return NULL;
    for (int i = 0; i < signature->count; i++)
        if (!store_view(&signature->views[i], &views[i], arena))
            return NULL;
    const shotseg_signature stored = {SIGNATURE_VERSION, views, signature->count};
    return ss_arena_copy(arena, &stored, sizeof stored);
}

static bool read_view(const shotseg_view *saved, View *view) {
    if (saved->frame < 0 || !saved->covariances)
        return false;
    size_t size;
    g_autofree int16_t *stored = (int16_t *)g_base64_decode(saved->covariances, &size);
    if (size != sizeof(StoredView))
        return false;
    view->frame = saved->frame;
    g_autofree uint8_t *tones = g_base64_decode(saved->sketch ? saved->sketch : "", &size);
    view->sketched = size == SKETCH_CELLS;
    if (view->sketched) {
        memcpy(view->sketch.tones, tones, SKETCH_CELLS);
        view->pattern = ss_pattern_of(&view->sketch);
    }
    for (int region = 0; region < VIEW_REGIONS; region++) {
        float *factor = view->regions[region].factor;
        for (int i = 0; i < FACTOR_ENTRIES; i++)
            factor[i] = (float)GINT16_FROM_LE(stored[region * FACTOR_ENTRIES + i]) / STORED_UNITS;
        if (!ss_covariance_finish(&view->regions[region], LAYOUT_FEATURES))
            return false;
    }
    return true;
}

bool ss_signature_read(const shotseg_signature *saved, Signature *signature) {
    if (!saved || saved->version != SIGNATURE_VERSION || !saved->views)
        return false;
    signature->count = (int)SS_MIN(saved->view_count, MAX_VIEWS); /* shots that were joined may have more */
    for (int i = 0; i < signature->count; i++)
        if (!read_view(&saved->views[i * saved->view_count / signature->count], &signature->views[i]))
            return false;
    return true;
}
