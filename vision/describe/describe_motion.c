/* `motion` and `camera`, from each picture and the one before. */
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

/* Makes the picture the second of the pair, and the second the first. */
static bool push_to_pair(Motion *motion, const Bitmap *picture, shotseg_error *error) {
    const Extent size = motion->size;
    Bitmap gray = {0}, resized = {0};
    const bool fits = picture->width == size.width && picture->height == size.height;
    const bool made = ss_gray_copy(picture, &gray, error) &&
                      (fits || ss_bitmap_resize(&gray, size.width, size.height, &resized, error));
    if (made) {
        memcpy(motion->pair, motion->pair + area_of(size), area_of(size));
        memcpy(motion->pair + area_of(size), fits ? gray.pixels : resized.pixels, area_of(size));
    }
    ss_bitmap_free(&gray);
    ss_bitmap_free(&resized);
    return made;
}

static bool add(void *state, const ShotPicture *seen, shotseg_error *error) {
    Motion *motion = state;
    const Bitmap *picture = seen->picture;
    const double seconds = seen->position.time - motion->last_time;
    motion->last_time = seen->position.time;
    if (!motion->size.width) {
        const int longer = SS_MAX(picture->width, picture->height);
        motion->size = (Extent){SS_MAX(picture->width * SMALL_PICTURE_SIDE / longer, MOTION_MIN_SIDE),
                                SS_MAX(picture->height * SMALL_PICTURE_SIDE / longer, MOTION_MIN_SIDE)};
        return push_to_pair(motion, picture, error);
    }
    if (!push_to_pair(motion, picture, error) ||
        !ss_count_motion(seen->runner, motion->pair, motion->size, &motion->counts, error))
        return false;
    ss_activity_add(&motion->activity, &motion->counts, motion->size, seen->settings->motion_sensitivity);
    CameraStep step;
    if (ss_camera_step(&motion->counts, motion->size, &step))
        ss_camera_add(&motion->camera, step, seconds);
    else if (!seen->settings->as_published)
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
