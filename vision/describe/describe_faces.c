/* The describer of the field `faces`. It searches three frames of a shot, and reports the faces of the best one. */
#include "vision/describe/describe.h"
#include "vision/describe/face_votes.h"
#include "vision/describe/fields.h"
#include "vision/pictures.h"

enum { FRAMES = 3, PICTURE_SIDE = 480 };

/* The middle frame, which a storyboard would show anyway, gives way only to a clearly better one. */
static const double MIDDLE_BONUS = 1.25;

typedef struct {
    HaarCascade frontal, profile;
    Sightings sightings;
    int64_t frames[FRAMES];
    int frame_count;
    Boxes boxes; /* of the frame that is being weighed */
    Boxes best;  /* of the frame with the most weight so far */
    double weight;
    Extent best_size;
    int64_t best_frame;
} Faces;

static bool open_faces(void *state, const DescribeSettings *settings, shotseg_error *error) {
    Faces *faces = state;
    if (!ss_haar_load(&faces->frontal, settings->cascade, error))
        return false;
    if (settings->as_published || settings->cascade)
        return true;
    return ss_haar_load_profile(&faces->profile, error);
}

static void keep_if_better(Faces *faces, double weight, Extent size, int64_t frame) {
    if (weight <= faces->weight)
        return;
    const Boxes spare = faces->best;
    faces->best = faces->boxes;
    faces->boxes = spare;
    faces->best_size = size;
    faces->best_frame = frame;
    faces->weight = weight;
}

/* The frame with the most faces wins. The middle frame wins a tie. */
static bool add_as_published(Faces *faces, const ShotPicture *shot_picture, shotseg_error *error) {
    Bitmap gray = {0};
    if (!ss_gray_copy(shot_picture->picture, &gray, error))
        return false;
    const bool found =
        ss_find_faces(shot_picture->runner, &faces->frontal, gray.pixels, ss_extent(&gray), &faces->boxes, error);
    if (found)
        keep_if_better(faces, (double)faces->boxes.count + 0.5 * (shot_picture->number == FRAMES / 2), ss_extent(&gray),
                       shot_picture->position.frame);
    ss_bitmap_free(&gray);
    return found;
}

/* Each frame adds votes for the faces of the others, so all are weighed again. */
static bool add_votes(Faces *faces, const ShotPicture *shot_picture, shotseg_error *error) {
    const HaarCascade *profile = faces->profile.stages.count ? &faces->profile : NULL;
    if (!ss_sight_faces(shot_picture->runner, &faces->frontal, profile, shot_picture->picture,
                        shot_picture->position.frame, &faces->sightings, error))
        return false;
    faces->frames[faces->frame_count++] = shot_picture->position.frame;
    faces->weight = 0;
    for (int i = 0; i < faces->frame_count; i++) {
        const double weight = ss_voted_faces(&faces->sightings, faces->frames[i], faces->frame_count, &faces->boxes);
        if (weight < 0)
            return ss_out_of_memory(error);
        keep_if_better(faces, weight * (i == FRAMES / 2 ? MIDDLE_BONUS : 1), ss_extent(shot_picture->picture),
                       faces->frames[i]);
    }
    if (faces->weight == 0)
        faces->best.count = 0;
    return true;
}

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    if (shot_picture->settings->as_published)
        return add_as_published(state, shot_picture, error);
    return add_votes(state, shot_picture, error);
}

static bool end_shot(void *state, const ShotStore *store) {
    Faces *faces = state;
    const bool stored = ss_store_faces(store, &faces->best, faces->best_size, faces->best_frame);
    faces->best.count = 0;
    faces->weight = 0;
    faces->frame_count = 0;
    faces->sightings.count = 0;
    return stored;
}

static void close_faces(void *state) {
    Faces *faces = state;
    ss_haar_free(&faces->frontal);
    ss_haar_free(&faces->profile);
    free(faces->sightings.items);
    free(faces->boxes.items);
    free(faces->best.items);
}

const Describer FACES_DESCRIBER = {
    .state_bytes = sizeof(Faces),
    .side = PICTURE_SIDE,
    .spread = FRAMES,
    .add = add,
    .end_shot = end_shot,
    .open = open_faces,
    .close = close_faces,
};
