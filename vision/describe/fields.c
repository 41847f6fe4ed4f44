#include "vision/describe/fields.h"

#include "result/result.h"

static double rounded(double value) {
    return round(value * 1e3) / 1e3 + 0.0; /* adding zero turns -0 into 0 */
}

/* From pixels of the part that was seen to shares of the whole picture. */
static shotseg_box placed_box(const ShotStore *store, Box box, Extent size) {
    const double x = rounded((double)box.x / size.width), y = rounded((double)box.y / size.height);
    const double width = rounded((double)SS_MIN(box.width, size.width - box.x) / size.width);
    const double height = rounded((double)SS_MIN(box.height, size.height - box.y) / size.height);
    const shotseg_box seen = store->seen;
    return (shotseg_box){rounded(seen.x + seen.width * x), rounded(seen.y + seen.height * y),
                         rounded(seen.width * width), rounded(seen.height * height)};
}

bool ss_store_motion(const ShotStore *store, const Activity *activity) {
    Box cells[DENSITY_CELLS];
    const size_t count = ss_activity_regions(activity, cells);
    shotseg_box *regions = ss_arena_zeroed(store->arena, count * sizeof *regions);
    if (!regions)
        return false;
    for (size_t i = 0; i < count; i++)
        regions[i] = placed_box(store, cells[i], (Extent){DENSITY_SIDE, DENSITY_SIDE});
    const shotseg_motion motion = {rounded(ss_activity_amount(activity)), regions, count};
    store->shot->motion = ss_arena_copy(store->arena, &motion, sizeof motion);
    return store->shot->motion;
}

bool ss_store_camera(const ShotStore *store, const CameraPath *path, Extent size) {
    const double *net = path->net.along;
    const shotseg_camera camera = {ss_camera_move(path, size), rounded(net[AXIS_PAN]), rounded(net[AXIS_TILT]),
                                   rounded(exp(fmin(net[AXIS_ZOOM], 20)))};
    store->shot->camera = ss_arena_copy(store->arena, &camera, sizeof camera);
    return store->shot->camera;
}

bool ss_store_faces(const ShotStore *store, const Boxes *faces, Extent size, int64_t frame) {
    shotseg_face *stored = ss_arena_zeroed(store->arena, faces->count * sizeof *stored);
    if (!stored)
        return false;
    for (size_t i = 0; i < faces->count; i++)
        stored[i] = (shotseg_face){placed_box(store, faces->items[i], size), frame};
    store->shot->faces = stored;
    store->shot->face_count = faces->count;
    return true;
}

void ss_copy_descriptions(shotseg_shot *to, const shotseg_shot *from) {
    if (from->motion)
        to->motion = from->motion;
    if (from->camera)
        to->camera = from->camera;
    if (from->group)
        to->group = from->group;
    if (from->signature)
        to->signature = from->signature;
    if (from->text)
        to->text = from->text;
    if (from->ocr)
        to->ocr = from->ocr;
    if (from->faces) {
        to->faces = from->faces;
        to->face_count = from->face_count;
    }
}

bool ss_all_described(const shotseg_result *result) {
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        if (!shot->omitted && !shot->motion && !shot->faces && !shot->signature && !shot->text && !shot->ocr)
            return false;
    }
    return true;
}
