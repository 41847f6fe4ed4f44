/* `faces`, from one of three frames. */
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

static void keep(Faces *faces, double weight, Extent size, int64_t frame) {
    if (weight <= faces->weight)
        return;
    const Boxes spare = faces->best;
    faces->best = faces->boxes;
    faces->boxes = spare;
    faces->best_size = size;
    faces->best_frame = frame;
    faces->weight = weight;
}

/* The frame with the most faces wins, and of equals the middle one. */
static bool add_as_published(Faces *faces, const ShotPicture *seen, shotseg_error *error) {
    Bitmap gray = {0};
    if (!ss_gray_copy(seen->picture, &gray, error))
        return false;
    const bool found =
        ss_find_faces(seen->runner, &faces->frontal, gray.pixels, ss_extent(&gray), &faces->boxes, error);
    if (found)
        keep(faces, (double)faces->boxes.count + 0.5 * (seen->number == FRAMES / 2), ss_extent(&gray),
             seen->position.frame);
    ss_bitmap_free(&gray);
    return found;
}

/* Each frame adds votes for the faces of the others, so all are weighed again. */
static bool add_votes(Faces *faces, const ShotPicture *seen, shotseg_error *error) {
    if (!ss_sight_faces(seen->runner, &faces->frontal, faces->profile.stages.count ? &faces->profile : NULL,
                        seen->picture, seen->position.frame, &faces->sightings, error))
        return false;
    faces->frames[faces->frame_count++] = seen->position.frame;
    faces->weight = 0;
    for (int i = 0; i < faces->frame_count; i++) {
        const double weight = ss_voted_faces(&faces->sightings, faces->frames[i], faces->frame_count, &faces->boxes);
        if (weight < 0)
            return ss_out_of_memory(error);
        keep(faces, weight * (i == FRAMES / 2 ? MIDDLE_BONUS : 1), ss_extent(seen->picture), faces->frames[i]);
    }
    if (faces->weight == 0)
        faces->best.count = 0;
    return true;
}

static bool add(void *state, const ShotPicture *seen, shotseg_error *error) {
    return (seen->settings->as_published ? add_as_published : add_votes)(state, seen, error);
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

const Describer FACES_DESCRIBER = {sizeof(Faces), PICTURE_SIDE, FRAMES, add, end_shot, open_faces, close_faces};
