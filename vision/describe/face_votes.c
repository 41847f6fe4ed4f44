#include "vision/describe/face_votes.h"

#include "vision/pictures.h"

#include <stdlib.h>

enum { POSED_SIDE = 256, RIM = 12, LEAST_WINDOWS = 2, MOST_VOTES_OF_ONE = 8, VOTES_A_FRAME = 4, MOST_SIGHTINGS = 2000 };

/* The cascades pass over windows of low contrast, as all are in a night scene. */
static void brighten(Bitmap *gray) {
    const size_t count = area_of(ss_extent(gray));
    size_t counts[256] = {0}, above = 0;
    for (size_t i = 0; i < count; i++)
        counts[gray->pixels[i]]++;
    int top = 255;
    while (top > 40 && (above += counts[top]) < count / 50)
        top--;
    uint8_t levels[256];
    for (int level = 0; level < 256; level++)
        levels[level] = (uint8_t)(255 * pow(fmin((double)level / top, 1), 0.7));
    for (size_t i = 0; i < count; i++)
        gray->pixels[i] = levels[gray->pixels[i]];
}

/* How a picture is turned and mirrored, so that a face in it may look as a cascade expects. */
typedef struct {
    double cosine, sine, mirror;
    bool in_profile;
} Pose;

/* The cascade for profiles knows faces that look one way, and the frontal one heads that lean by little. */
static const Pose POSES[] = {{0.94, 0.342, 1}, {0.94, -0.342, 1}, {1, 0, 1, true}, {1, 0, -1, true}};

typedef struct {
    double x, y;
} FacePoint;

/* Where a place in the posed picture lies in the small one. They have the same middle. */
static FacePoint unposed(Pose pose, const Bitmap *small, double x, double y) {
    const double across = pose.mirror * (x - small->width / 2.0), down = y - RIM - small->height / 2.0;
    return (FacePoint){small->width / 2.0 + pose.cosine * across + pose.sine * down,
                       small->height / 2.0 - pose.sine * across + pose.cosine * down};
}

static uint8_t level_at(const Bitmap *gray, FacePoint place) {
    const double x = SS_CLAMP(place.x - 0.5, 0, gray->width - 1), y = SS_CLAMP(place.y - 0.5, 0, gray->height - 1);
    const int left = (int)x, top = (int)y, right = SS_MIN(left + 1, gray->width - 1);
    const uint8_t *above = gray->pixels + top * gray->width,
                  *below = gray->pixels + SS_MIN(top + 1, gray->height - 1) * gray->width;
    const double upper = above[left] + (x - left) * (above[right] - above[left]),
                 lower = below[left] + (x - left) * (below[right] - below[left]);
    return (uint8_t)lround(upper + (y - top) * (lower - upper));
}

/* With a rim above and below, for a close-up whose head is cut off. */
static void pose_picture(const Bitmap *small, Pose pose, Bitmap *posed) {
    for (int y = 0; y < posed->height; y++)
        for (int x = 0; x < posed->width; x++)
            posed->pixels[y * posed->width + x] = level_at(small, unposed(pose, small, x + 0.5, y + 0.5));
}

static Box unposed_box(Pose pose, const Bitmap *small, const Bitmap *gray, Box box) {
    const double scale = (double)gray->width / small->width;
    const FacePoint middle = unposed(pose, small, box.x + box.width / 2.0, box.y + box.height / 2.0);
    const int left = SS_CLAMP((int)(scale * (middle.x - box.width / 2.0)), 0, gray->width - 1),
              top = SS_CLAMP((int)(scale * (middle.y - box.height / 2.0)), 0, gray->height - 1);
    return (Box){left, top, SS_MAX((int)(scale * (middle.x + box.width / 2.0)) - left, 1),
                 SS_MAX((int)(scale * (middle.y + box.height / 2.0)) - top, 1)};
}

static bool add_clusters(Runner *runner, const HaarCascade *cascade, const Bitmap *gray, int64_t frame,
                         Sightings *sightings, shotseg_error *error) {
    Boxes windows = {0};
    FaceClusters clusters = {0};
    bool added = ss_face_windows(runner, cascade, gray->pixels, ss_extent(gray), &windows, error) &&
                 (ss_count_clusters(&windows, LEAST_WINDOWS, &clusters) || ss_out_of_memory(error));
    for (size_t i = 0; added && i < clusters.count && sightings->count < MOST_SIGHTINGS; i++)
        added = SS_APPEND(*sightings, (Sighting){clusters.items[i].box, clusters.items[i].windows, frame}) ||
                ss_out_of_memory(error);
    free(windows.items);
    free(clusters.items);
    return added;
}

/* In a smaller picture, since such a face matters only if it is large. */
static bool sight_posed(Runner *runner, const HaarCascade *frontal, const HaarCascade *profile, const Bitmap *gray,
                        int64_t frame, Sightings *sightings, shotseg_error *error) {
    const double scale = fmax((double)SS_MAX(gray->width, gray->height) / POSED_SIDE, 1);
    Bitmap small = {0}, posed = {0};
    bool seen =
        ss_bitmap_resize(gray, (int)ceil(gray->width / scale), (int)ceil(gray->height / scale), &small, error) &&
        ss_bitmap_new(&posed, small.width, small.height + 2 * RIM, 1, error);
    for (const Pose *pose = POSES; seen && pose < POSES + SS_COUNT(POSES); pose++) {
        const HaarCascade *cascade = pose->in_profile ? profile : frontal;
        const size_t first = sightings->count;
        if (!cascade)
            continue;
        pose_picture(&small, *pose, &posed);
        seen = add_clusters(runner, cascade, &posed, frame, sightings, error);
        for (size_t i = first; i < sightings->count; i++)
            sightings->items[i].box = unposed_box(*pose, &small, gray, sightings->items[i].box);
    }
    ss_bitmap_free(&small);
    ss_bitmap_free(&posed);
    return seen;
}

bool ss_sight_faces(Runner *runner, const HaarCascade *frontal, const HaarCascade *profile, const Bitmap *picture,
                    int64_t frame, Sightings *sightings, shotseg_error *error) {
    Bitmap gray = {0};
    bool seen = ss_gray_copy(picture, &gray, error);
    if (seen)
        brighten(&gray);
    seen = seen && add_clusters(runner, frontal, &gray, frame, sightings, error) &&
           sight_posed(runner, frontal, profile, &gray, frame, sightings, error);
    ss_bitmap_free(&gray);
    return seen;
}

static bool overlap(Box a, Box b) {
    return hypot(2 * (a.x - b.x) + a.width - b.width, 2 * (a.y - b.y) + a.height - b.height) < SS_MAX(a.width, b.width);
}

static int votes_for(const Sightings *sightings, Box box) {
    int votes = 0;
    for (size_t i = 0; i < sightings->count; i++) {
        const Box other = sightings->items[i].box;
        if (overlap(box, other) && SS_MAX(box.width, other.width) < 1.6 * SS_MIN(box.width, other.width))
            votes += SS_MIN(sightings->items[i].windows, MOST_VOTES_OF_ONE);
    }
    return votes;
}

/* The frontal searches come first, so a face keeps their box, which fits it best. */
double ss_voted_faces(const Sightings *sightings, int64_t frame, int frames, Boxes *faces) {
    double weight = 0;
    faces->count = 0;
    for (size_t i = 0; i < sightings->count; i++) {
        const Box box = sightings->items[i].box;
        const int votes = sightings->items[i].frame == frame ? votes_for(sightings, box) : 0;
        bool counts = votes >= VOTES_A_FRAME * frames;
        for (size_t other = 0; counts && other < faces->count; other++)
            counts = !overlap(box, faces->items[other]);
        if (counts && !SS_APPEND(*faces, box))
            return -1;
        weight += counts ? box.width * SS_MIN(votes, 2 * VOTES_A_FRAME * frames) : 0;
    }
    if (faces->count)
        qsort(faces->items, faces->count, sizeof(Box), larger_box_first);
    return weight;
}
