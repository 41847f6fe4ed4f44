/* The describer of the field `faces`. It searches three of a shot's small pictures, and reports the faces of the best
 * one. */
#include "vision/describe/describe.h"
#include "vision/describe/face_search.h"
#include "vision/pictures.h"

enum { SEARCHED = 3, MOST_KEPT = 12 };

/* The middle frame, which a storyboard would show anyway, gives way only to a clearly better one. */
static const double MIDDLE_BONUS = 1.25;

typedef struct {
    HaarCascade frontal, profile;
    Runner *runner;
    /* A shot's length is not known before its end, so its pictures are kept at even steps, which double as it grows. */
    FacePicture kept[MOST_KEPT];
    int kept_count, doublings;
    int64_t offered;
    Sightings sightings;
    Boxes boxes;
} Faces;

static bool open_faces(void *state, const DescribeSettings *settings, shotseg_error *error) {
    Faces *faces = state;
    if (!ss_haar_load(&faces->frontal, settings->cascade, error))
        return false;
    if (settings->cascade)
        return true;
    return ss_haar_load_profile(&faces->profile, error);
}

static void drop_every_other(Faces *faces) {
    for (int i = 0; i < MOST_KEPT / 2; i++) {
        ss_bitmap_free(&faces->kept[2 * i + 1].gray);
        faces->kept[i] = faces->kept[2 * i];
    }
    faces->kept_count = MOST_KEPT / 2;
    faces->doublings++;
}

static void forget_shot(Faces *faces) {
    for (int i = 0; i < faces->kept_count; i++)
        ss_bitmap_free(&faces->kept[i].gray);
    faces->kept_count = faces->doublings = 0;
    faces->offered = 0;
    faces->sightings.count = 0;
}

/* A video may change its size within a shot. Only the pictures since then can be compared. */
static bool has_other_size(const Faces *faces, const Bitmap *picture) {
    const Bitmap *first = &faces->kept[0].gray;
    return faces->kept_count && (first->width != picture->width || first->height != picture->height);
}

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    Faces *faces = state;
    faces->runner = shot_picture->runner;
    if (has_other_size(faces, shot_picture->picture))
        forget_shot(faces);
    if (faces->offered++ % ((int64_t)1 << faces->doublings))
        return true;
    if (faces->kept_count == MOST_KEPT)
        drop_every_other(faces);
    if (!ss_face_picture(shot_picture->picture, shot_picture->position.frame, &faces->kept[faces->kept_count], error))
        return false;
    faces->kept_count++;
    return true;
}

static bool store_best(Faces *faces, const FacePicture *pictures, int count, const ShotStore *store) {
    int best = 0;
    double best_weight = 0;
    for (int i = 0; i < count; i++) {
        const double weight = ss_voted_faces(&faces->sightings, pictures[i].frame, count, &faces->boxes) *
                              (i == count / 2 ? MIDDLE_BONUS : 1);
        if (weight < 0)
            return false;
        if (weight > best_weight) {
            best_weight = weight;
            best = i;
        }
    }
    if (ss_voted_faces(&faces->sightings, pictures[best].frame, count, &faces->boxes) < 0)
        return false;
    return ss_store_faces(store, &faces->boxes, ss_extent(&pictures[best].gray), pictures[best].frame);
}

static bool end_shot(void *state, const ShotStore *store) {
    Faces *faces = state;
    const int count = SS_MIN(faces->kept_count, SEARCHED);
    FacePicture pictures[SEARCHED] = {0};
    for (int i = 0; i < count; i++)
        pictures[i] = faces->kept[(2 * i + 1) * faces->kept_count / (2 * count)];
    const FaceSearch search = {faces->runner, &faces->frontal, faces->profile.stages.count ? &faces->profile : NULL};
    bool stored = true;
    if (count)
        stored = ss_sight_faces(&search, pictures, count, &faces->sightings, NULL);
    if (stored)
        stored = store_best(faces, pictures, count, store);
    forget_shot(faces);
    return stored;
}

static void close_faces(void *state) {
    Faces *faces = state;
    forget_shot(faces);
    ss_haar_free(&faces->frontal);
    ss_haar_free(&faces->profile);
    free(faces->sightings.items);
    free(faces->boxes.items);
}

const Describer FACES_DESCRIBER = {
    .state_bytes = sizeof(Faces),
    .add = add,
    .end_shot = end_shot,
    .open = open_faces,
    .close = close_faces,
    .published = &PUBLISHED_FACES_DESCRIBER,
};
