/* The field `faces` by the published method: one cascade on every window of three frames. The frame with the most
 * faces wins, and the middle one wins a tie. */
#include "vision/describe/describe.h"
#include "vision/describe/faces.h"
#include "vision/pictures.h"

enum { FRAMES = 3, PICTURE_SIDE = 480 };

typedef struct {
    HaarCascade cascade;
    Boxes boxes; /* of the frame that is being weighed */
    Boxes best;  /* of the frame with the most weight so far */
    double weight;
    Extent best_size;
    int64_t best_frame;
} PublishedFaces;

static bool open_faces(void *state, const DescribeSettings *settings, shotseg_error *error) {
    return ss_haar_load(&((PublishedFaces *)state)->cascade, settings->cascade, error);
}

static void keep_if_better(PublishedFaces *faces, const ShotPicture *shot_picture) {
    const double weight = (double)faces->boxes.count + 0.5 * (shot_picture->number == FRAMES / 2);
    if (weight <= faces->weight)
        return;
    const Boxes spare = faces->best;
    faces->best = faces->boxes;
    faces->boxes = spare;
    faces->best_size = ss_extent(shot_picture->picture);
    faces->best_frame = shot_picture->position.frame;
    faces->weight = weight;
}

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    PublishedFaces *faces = state;
    Bitmap gray = {0};
    if (!ss_gray_copy(shot_picture->picture, &gray, error))
        return false;
    const bool found =
        ss_find_faces(shot_picture->runner, &faces->cascade, gray.pixels, ss_extent(&gray), &faces->boxes, error);
    if (found)
        keep_if_better(faces, shot_picture);
    ss_bitmap_free(&gray);
    return found;
}

static bool end_shot(void *state, const ShotStore *store) {
    PublishedFaces *faces = state;
    const bool stored = ss_store_faces(store, &faces->best, faces->best_size, faces->best_frame);
    faces->best.count = 0;
    faces->weight = 0;
    return stored;
}

static void close_faces(void *state) {
    PublishedFaces *faces = state;
    ss_haar_free(&faces->cascade);
    free(faces->boxes.items);
    free(faces->best.items);
}

const Describer PUBLISHED_FACES_DESCRIBER = {
    .state_bytes = sizeof(PublishedFaces),
    .side = PICTURE_SIDE,
    .spread = FRAMES,
    .add = add,
    .end_shot = end_shot,
    .open = open_faces,
    .close = close_faces,
};
