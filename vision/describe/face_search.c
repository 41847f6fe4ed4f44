#include "vision/describe/face_search.h"

#include "base/error.h"
#include "vision/pictures.h"

#include <stdlib.h>

enum {
    RIM = 12,            /* rows added above and below the picture, so that a close-up whose head is cut off fits */
    LEAST_WINDOWS = 2,   /* in a cluster that counts as a sighting */
    WINDOWS_TO_KEEP = 3, /* that a closer look at the middle picture must find, or the place is dropped */
    MOST_PLACES = 64,    /* in a picture */
};

/* The coarse search tries every other place, at every other size. A face passes at so many that some are among them.
 * A leaning head or a profile matters only if it is larger. */
static const PyramidPlan UPRIGHT_PLAN = {1, INFINITY, 1.21, 2}, POSED_PLAN = {1.33, INFINITY, 1.21, 2};

/* A closer look scales a place until its face is 1.4 windows wide, and tries every window up to twice that size. It
 * takes in enough around the face for that to have moved by half its width. */
static const double FACE_IN_WINDOWS = 1.4, LOOK_IN_FACES = 2;
static const PyramidPlan CLOSER_PLAN = {1, 2, 1.1, 1};

/* How a picture is turned and mirrored, so that a face in it may look as a cascade expects. */
typedef struct {
    float cosine, sine, mirror;
    bool in_profile;
} Pose;

/* The frontal cascade finds only upright heads, so it is also run on the picture turned by 20 degrees either way. The
 * profile cascade finds only faces that look one way, so it is also run on the mirror image. */
static const Pose POSES[] = {{1, 0, 1}, {0.94f, 0.342f, 1}, {0.94f, -0.342f, 1}, {1, 0, 1, true}, {1, 0, -1, true}};
enum { UPRIGHT = 0 };

/* The cascades skip windows of low contrast, which in a night scene is all of them. This stretches the levels until
 * the brightest 2% of the pixels are white. */
static void brighten(Bitmap *gray) {
    const size_t count = area_of(ss_extent(gray));
    size_t counts[256] = {0}, above = 0;
    for (size_t i = 0; i < count; i++)
        counts[gray->pixels[i]]++;
    int top = 255;
    for (; top > 40; top--) {
        above += counts[top];
        if (above >= count / 50)
            break;
    }
    uint8_t levels[256];
    for (int level = 0; level < 256; level++)
        levels[level] = (uint8_t)(255 * pow(fmin((double)level / top, 1), 0.7));
    for (size_t i = 0; i < count; i++)
        gray->pixels[i] = levels[gray->pixels[i]];
}

bool ss_face_picture(const Bitmap *picture, int64_t frame, FacePicture *made, shotseg_error *error) {
    made->frame = frame;
    if (!ss_gray_copy(picture, &made->gray, error))
        return false;
    brighten(&made->gray);
    return true;
}

typedef struct {
    float x, y;
} FacePoint;

/* A part of a picture, posed and scaled, as a cascade is to see it. */
typedef struct {
    Pose pose;
    FacePoint middle; /* in the picture */
    float scale;      /* the picture's pixels to one of the view's */
    Extent size;
} PosedView;

/* Where a place of the view lies in the picture. */
static FacePoint unposed(const PosedView *view, float x, float y) {
    const float across = view->scale * view->pose.mirror * (x - (float)view->size.width / 2);
    const float down = view->scale * (y - (float)view->size.height / 2);
    return (FacePoint){view->middle.x + view->pose.cosine * across + view->pose.sine * down,
                       view->middle.y - view->pose.sine * across + view->pose.cosine * down};
}

static uint8_t level_at(const Bitmap *gray, FacePoint place) {
    const float x = SS_CLAMP(place.x - 0.5f, 0, (float)gray->width - 1);
    const float y = SS_CLAMP(place.y - 0.5f, 0, (float)gray->height - 1);
    const int left = (int)x, top = (int)y, right = SS_MIN(left + 1, gray->width - 1);
    const uint8_t *above = gray->pixels + top * gray->width;
    const uint8_t *below = gray->pixels + SS_MIN(top + 1, gray->height - 1) * gray->width;
    const float upper = (float)above[left] + (x - (float)left) * (float)(above[right] - above[left]);
    const float lower = (float)below[left] + (x - (float)left) * (float)(below[right] - below[left]);
    return (uint8_t)lrintf(upper + (y - (float)top) * (lower - upper));
}

static Box unposed_box(const PosedView *view, Box box) {
    const float width = (float)box.width, height = (float)box.height;
    const FacePoint middle = unposed(view, (float)box.x + width / 2, (float)box.y + height / 2);
    return (Box){(int)lrintf(middle.x - view->scale * width / 2), (int)lrintf(middle.y - view->scale * height / 2),
                 (int)lrintf(view->scale * width), (int)lrintf(view->scale * height)};
}

static const HaarCascade *cascade_for(const FaceSearch *search, Pose pose) {
    return pose.in_profile ? search->profile : search->frontal;
}

/* Replaces `clusters` with those of at least `least` windows in a view, in the picture's pixels. */
static bool search_view(const FaceSearch *search, const Bitmap *gray, const PosedView *view, PyramidPlan plan,
                        int least, FaceClusters *clusters, shotseg_error *error) {
    Bitmap posed;
    if (!ss_bitmap_new(&posed, view->size.width, view->size.height, 1, error))
        return false;
    for (int y = 0; y < posed.height; y++)
        for (int x = 0; x < posed.width; x++)
            posed.pixels[y * posed.width + x] = level_at(gray, unposed(view, (float)x + 0.5f, (float)y + 0.5f));
    Boxes windows = {0};
    clusters->count = 0;
    bool searched = ss_face_windows(search->runner, cascade_for(search, view->pose), posed.pixels, view->size, plan,
                                    &windows, error);
    if (searched && !ss_count_clusters(&windows, least, clusters))
        searched = ss_out_of_memory(error);
    for (size_t i = 0; i < clusters->count; i++)
        clusters->items[i].box = unposed_box(view, clusters->items[i].box);
    free(windows.items);
    ss_bitmap_free(&posed);
    return searched;
}

/* Gives the strongest cluster around a box. It has no windows if there is none. */
static bool look_closer(const FaceSearch *search, const Bitmap *gray, Pose pose, Box box, FaceCluster *strongest,
                        shotseg_error *error) {
    const double face_width = FACE_IN_WINDOWS * cascade_for(search, pose)->window.width;
    const int side = (int)(LOOK_IN_FACES * face_width);
    const FacePoint middle = {(float)box.x + (float)box.width / 2, (float)box.y + (float)box.height / 2};
    const PosedView view = {pose, middle, (float)(box.width / face_width), {side, side}};
    FaceClusters clusters = {0};
    const bool searched = search_view(search, gray, &view, CLOSER_PLAN, LEAST_WINDOWS, &clusters, error);
    *strongest = (FaceCluster){0};
    for (size_t i = 0; i < clusters.count; i++)
        if (clusters.items[i].windows > strongest->windows)
            *strongest = clusters.items[i];
    free(clusters.items);
    return searched;
}

/* The places that may hold a face. */
typedef struct {
    struct {
        Box box;
        unsigned poses; /* a bit for each that is worth trying there */
    } items[MOST_PLACES];
    int count;
} FacePlaces;

static bool add_place(const FaceSearch *search, const Bitmap *gray, size_t pose, Box box, FacePlaces *places,
                      shotseg_error *error) {
    for (int i = 0; i < places->count; i++)
        if (ss_is_same_face(places->items[i].box, box)) {
            places->items[i].poses |= 1U << pose;
            return true;
        }
    FaceCluster closer;
    if (!look_closer(search, gray, POSES[pose], box, &closer, error))
        return false;
    if (closer.windows >= WINDOWS_TO_KEEP) {
        places->items[places->count].box = closer.box;
        places->items[places->count++].poses = 1U << pose | 1U << UPRIGHT;
    }
    return true;
}

static bool propose(const FaceSearch *search, const Bitmap *gray, size_t pose, FacePlaces *places,
                    shotseg_error *error) {
    const FacePoint middle = {(float)gray->width / 2, (float)gray->height / 2};
    const PosedView whole = {POSES[pose], middle, 1, {gray->width, gray->height + 2 * RIM}};
    FaceClusters clusters = {0};
    bool searched = search_view(search, gray, &whole, pose == UPRIGHT ? UPRIGHT_PLAN : POSED_PLAN, 1, &clusters, error);
    for (size_t i = 0; searched && i < clusters.count && places->count < MOST_PLACES; i++)
        searched = add_place(search, gray, pose, clusters.items[i].box, places, error);
    free(clusters.items);
    return searched;
}

static Box inside_picture(Box box, const Bitmap *gray) {
    const int left = SS_CLAMP(box.x, 0, gray->width - 1), top = SS_CLAMP(box.y, 0, gray->height - 1);
    return (Box){left, top, SS_MAX(box.x + box.width - left, 1), SS_MAX(box.y + box.height - top, 1)};
}

static bool is_sighted_since(const Sightings *sightings, size_t first, Box box) {
    for (size_t i = first; i < sightings->count; i++)
        if (ss_is_same_face(sightings->items[i].box, box))
            return true;
    return false;
}

/* Two places may lead to one face, which must not vote twice. */
static bool sight(const FaceSearch *search, const FacePicture *picture, size_t pose, const FacePlaces *places,
                  Sightings *sightings, shotseg_error *error) {
    const size_t first = sightings->count;
    for (int i = 0; i < places->count; i++) {
        if (!(places->items[i].poses >> pose & 1))
            continue;
        FaceCluster seen;
        if (!look_closer(search, &picture->gray, POSES[pose], places->items[i].box, &seen, error))
            return false;
        const Box box = inside_picture(seen.box, &picture->gray);
        if (!seen.windows || is_sighted_since(sightings, first, box))
            continue;
        if (!SS_APPEND(*sightings, (Sighting){box, seen.windows, picture->frame}))
            return ss_out_of_memory(error);
    }
    return true;
}

bool ss_sight_faces(const FaceSearch *search, const FacePicture *pictures, int count, Sightings *sightings,
                    shotseg_error *error) {
    FacePlaces places = {0};
    for (size_t pose = 0; pose < SS_COUNT(POSES); pose++)
        if (cascade_for(search, POSES[pose]) && !propose(search, &pictures[count / 2].gray, pose, &places, error))
            return false;
    for (int i = 0; i < count; i++)
        for (size_t pose = 0; pose < SS_COUNT(POSES); pose++)
            if (!sight(search, &pictures[i], pose, &places, sightings, error))
                return false;
    return true;
}
