/* The describer of the fields `motion` and `camera`. It compares each picture with the one before. */
#include "vision/describe/describe.h"
#include "vision/describe/fields.h"
#include "vision/pictures.h"

typedef struct {
    Extent size; /* of the pair; 0 before a shot's first picture */
    double last_time;
    Activity activity;
    CameraPath camera;
    MotionCounts counts;
    uint8_t pair[2 * SMALL_PICTURE_SIDE * SMALL_PICTURE_SIDE];
} Motion;

/* Moves the pair's second picture into first place, and puts `picture` second, in gray and at the pair's size. */
static bool push_to_pair(Motion *motion, const Bitmap *picture, shotseg_error *error) {
    const Extent size = motion->size;
    Bitmap gray;
    if (!ss_gray_copy(picture, &gray, error))
        return false;
    if (gray.width != size.width || gray.height != size.height) {
        Bitmap original = gray;
        const bool resized = ss_bitmap_resize(&original, size.width, size.height, &gray, error);
        ss_bitmap_free(&original);
        if (!resized)
            return false;
    }
    memcpy(motion->pair, motion->pair + area_of(size), area_of(size));
    memcpy(motion->pair + area_of(size), gray.pixels, area_of(size));
    ss_bitmap_free(&gray);
    return true;
}

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    Motion *motion = state;
    const Bitmap *picture = shot_picture->picture;
    const double seconds = shot_picture->position.time - motion->last_time;
    motion->last_time = shot_picture->position.time;
    if (!motion->size.width) {
        const int longer = SS_MAX(picture->width, picture->height);
        motion->size = (Extent){SS_MAX(picture->width * SMALL_PICTURE_SIDE / longer, MOTION_MIN_SIDE),
                                SS_MAX(picture->height * SMALL_PICTURE_SIDE / longer, MOTION_MIN_SIDE)};
        return push_to_pair(motion, picture, error);
    }
    if (!push_to_pair(motion, picture, error))
        return false;
    if (!ss_count_motion(shot_picture->runner, motion->pair, motion->size, &motion->counts, error))
        return false;
    ss_activity_add(&motion->activity, &motion->counts, motion->size, shot_picture->settings->motion_sensitivity);
    CameraStep step;
    if (ss_camera_step(&motion->counts, motion->size, shot_picture->settings->as_published, &step))
        ss_camera_add(&motion->camera, step, seconds);
    else if (!shot_picture->settings->as_published)
        motion->camera.lost_seconds += seconds;
    return true;
}

static bool end_shot(void *state, const ShotStore *store) {
    Motion *motion = state;
    if (!ss_store_motion(store, &motion->activity))
        return false;
    if (!ss_store_camera(store, &motion->camera, motion->size))
        return false;
    memset(motion, 0, offsetof(Motion, counts));
    return true;
}

const Describer MOTION_DESCRIBER = {sizeof(Motion), .add = add, end_shot};
