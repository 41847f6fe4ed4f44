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
    Boxes boxes;
    json_t *best;
    double weight;
} Faces;

static bool open_faces(void *state, const DescribeSettings *settings, shotseg_error *error) {
    Faces *faces = state;
    return ss_haar_load(&faces->frontal, settings->cascade, error) &&
           (settings->as_published || settings->cascade || ss_haar_load_profile(&faces->profile, error));
}

static void keep(Faces *faces, double weight, Extent size, int64_t frame) {
    if (weight <= faces->weight)
        return;
    json_decref(faces->best);
    faces->best = ss_faces_field(&faces->boxes, size, frame);
    faces->weight = weight;
}

/* The frame with the most faces wins, and of equals the middle one. */
static bool add_as_published(Faces *faces, const ShotPicture *seen, shotseg_error *error) {
    Bitmap gray = {0};
    const bool found =
        ss_gray_copy(seen->picture, &gray, error) &&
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
        json_array_clear(faces->best);
    return true;
}

static bool add(void *state, const ShotPicture *seen, shotseg_error *error) {
    return (seen->settings->as_published ? add_as_published : add_votes)(state, seen, error);
}

static void end_shot(void *state, json_t *fields) {
    Faces *faces = state;
    json_object_set_new(fields, "faces", faces->best ? faces->best : json_array());
    faces->best = NULL;
    faces->weight = faces->frame_count = 0;
    faces->sightings.count = 0;
}

static void close_faces(void *state) {
    Faces *faces = state;
    ss_haar_free(&faces->frontal);
    ss_haar_free(&faces->profile);
    free(faces->sightings.items);
    free(faces->boxes.items);
    json_decref(faces->best);
}

const Describer FACES_DESCRIBER = {"faces", sizeof(Faces), PICTURE_SIDE, FRAMES,
                                   add,     end_shot,      open_faces,   close_faces};
