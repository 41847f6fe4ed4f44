#include "vision/describe/face_votes.h"

#include "vision/pictures.h"

#include <stdlib.h>

enum {
    POSED_SIDE = 256,      /* the longest side of the pictures that are searched for leaning heads and profiles */
    RIM = 12,              /* rows added above and below those pictures */
    LEAST_WINDOWS = 2,     /* in a cluster that counts as a sighting */
    MOST_VOTES_OF_ONE = 8, /* a sighting has a vote for each of its windows, up to this many */
    VOTES_A_FRAME = 4,     /* a face needs this many votes for each frame that was searched */
    STRONG_WINDOWS = 13,   /* and this many windows in one frame; wheels and labels on real footage reached 12 */
    LEAST_FRAMES = 2,      /* and sightings in this many frames, if as many were searched */
    MOST_SIGHTINGS = 2000, /* in a shot */
};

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

/* How a picture is turned and mirrored, so that a face in it may look as a cascade expects. */
typedef struct {
    double cosine, sine, mirror;
    bool in_profile;
} Pose;

/* The frontal cascade finds only upright heads, so it is also run on the picture turned by 20 degrees either way. The
 * profile cascade finds only faces that look one way, so it is also run on the mirror image. */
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

/* The posed picture has extra rows above and below, so that a close-up whose head is cut off still fits a window. */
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
    bool added = false;
    if (!ss_face_windows(runner, cascade, gray->pixels, ss_extent(gray), &windows, error))
        goto done;
    if (!ss_count_clusters(&windows, LEAST_WINDOWS, &clusters)) {
        ss_out_of_memory(error);
        goto done;
    }
    for (size_t i = 0; i < clusters.count && sightings->count < MOST_SIGHTINGS; i++)
        if (!SS_APPEND(*sightings, (Sighting){clusters.items[i].box, clusters.items[i].windows, frame})) {
            ss_out_of_memory(error);
            goto done;
        }
    added = true;
done:
    free(windows.items);
    free(clusters.items);
    return added;
}

/* Searches for leaning heads and profiles. A smaller picture is used, since such a face matters only if it is large. */
static bool sight_posed(Runner *runner, const HaarCascade *frontal, const HaarCascade *profile, const Bitmap *gray,
                        int64_t frame, Sightings *sightings, shotseg_error *error) {
    const double scale = fmax((double)SS_MAX(gray->width, gray->height) / POSED_SIDE, 1);
    Bitmap small = {0}, posed = {0};
    bool searched = false;
    if (!ss_bitmap_resize(gray, (int)ceil(gray->width / scale), (int)ceil(gray->height / scale), &small, error))
        goto done;
    if (!ss_bitmap_new(&posed, small.width, small.height + 2 * RIM, 1, error))
        goto done;
    for (const Pose *pose = POSES; pose < POSES + SS_COUNT(POSES); pose++) {
        const HaarCascade *cascade = pose->in_profile ? profile : frontal;
        const size_t first = sightings->count;
        if (!cascade)
            continue;
        pose_picture(&small, *pose, &posed);
        if (!add_clusters(runner, cascade, &posed, frame, sightings, error))
            goto done;
        for (size_t i = first; i < sightings->count; i++)
            sightings->items[i].box = unposed_box(*pose, &small, gray, sightings->items[i].box);
    }
    searched = true;
done:
    ss_bitmap_free(&small);
    ss_bitmap_free(&posed);
    return searched;
}

bool ss_sight_faces(Runner *runner, const HaarCascade *frontal, const HaarCascade *profile, const Bitmap *picture,
                    int64_t frame, Sightings *sightings, shotseg_error *error) {
    Bitmap gray;
    if (!ss_gray_copy(picture, &gray, error))
        return false;
    brighten(&gray);
    bool searched = add_clusters(runner, frontal, &gray, frame, sightings, error);
    if (searched)
        searched = sight_posed(runner, frontal, profile, &gray, frame, sightings, error);
    ss_bitmap_free(&gray);
    return searched;
}

static bool is_same_face(Box a, Box b) {
    const double centre_distance =
        hypot(2 * (a.x - b.x) + a.width - b.width, 2 * (a.y - b.y) + a.height - b.height) / 2;
    const int larger = SS_MAX(a.width, b.width), smaller = SS_MIN(a.width, b.width);
    return centre_distance < larger / 2.0 && larger < 1.6 * smaller;
}

/* What all the sightings say for a face in one box. */
typedef struct {
    int votes;
    int frames;       /* in which it was sighted */
    int most_windows; /* in any one of them */
} FaceEvidence;

/* The sightings of one frame follow each other. */
static FaceEvidence evidence_for(const Sightings *sightings, Box box) {
    FaceEvidence evidence = {0};
    int64_t frame = -1;
    int windows = 0; /* in that frame */
    for (size_t i = 0; i < sightings->count; i++) {
        const Sighting *sighting = &sightings->items[i];
        if (!is_same_face(box, sighting->box))
            continue;
        if (sighting->frame != frame) {
            frame = sighting->frame;
            windows = 0;
            evidence.frames++;
        }
        windows += sighting->windows;
        evidence.most_windows = SS_MAX(evidence.most_windows, windows);
        evidence.votes += SS_MIN(sighting->windows, MOST_VOTES_OF_ONE);
    }
    return evidence;
}

/* A passing pattern fails for being in one frame only. A pattern that stays put fails for being weak in all. */
static bool is_convincing(FaceEvidence evidence, int frames_searched) {
    return evidence.votes >= VOTES_A_FRAME * frames_searched && evidence.most_windows >= STRONG_WINDOWS &&
           evidence.frames >= SS_MIN(LEAST_FRAMES, frames_searched);
}

/* Two boxes are on one head if they share a quarter of the smaller one. Heads side by side share less. */
static bool overlap(Box a, Box b) {
    const int width = SS_MIN(a.x + a.width, b.x + b.width) - SS_MAX(a.x, b.x);
    const int height = SS_MIN(a.y + a.height, b.y + b.height) - SS_MAX(a.y, b.y);
    return width > 0 && height > 0 && 4 * width * height >= SS_MIN(a.width * a.height, b.width * b.height);
}

/* The frontal searches come first, so a face keeps their box, which fits it best. */
static bool overlaps_any(Box box, const Boxes *others) {
    for (size_t i = 0; i < others->count; i++)
        if (overlap(box, others->items[i]))
            return true;
    return false;
}

/* The frontal search comes first among the sightings, so a face keeps that search's box, which fits it best. */
double ss_voted_faces(const Sightings *sightings, int64_t frame, int frames, Boxes *faces) {
    double weight = 0;
    faces->count = 0;
    for (size_t i = 0; i < sightings->count; i++) {
        if (sightings->items[i].frame != frame)
            continue;
        const Box box = sightings->items[i].box;
        const FaceEvidence evidence = evidence_for(sightings, box);
        if (!is_convincing(evidence, frames) || overlaps_any(box, faces))
            continue;
        if (!SS_APPEND(*faces, box))
            return -1;
        weight += box.width * SS_MIN(evidence.votes, 2 * VOTES_A_FRAME * frames);
    }
    if (faces->count)
        qsort(faces->items, faces->count, sizeof(Box), larger_box_first);
    return weight;
}
