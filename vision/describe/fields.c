#include "vision/describe/fields.h"

static double rounded(double value) {
    return round(value * 1e3) / 1e3 + 0.0; /* adding zero turns -0 into 0 */
}

static json_t *box_json(Box box, Extent whole) {
    const double width = whole.width, height = whole.height;
    return json_pack("{sf sf sf sf}", "x", rounded(box.x / width), "y", rounded(box.y / height), "width",
                     rounded(SS_MIN(box.width, whole.width - box.x) / width), "height",
                     rounded(SS_MIN(box.height, whole.height - box.y) / height));
}

json_t *ss_motion_field(const Activity *activity) {
    Box boxes[DENSITY_CELLS];
    const int count = ss_activity_regions(activity, boxes);
    json_t *regions = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(regions, box_json(boxes[i], (Extent){DENSITY_SIDE, DENSITY_SIDE}));
    return json_pack("{sf so}", "amount", rounded(ss_activity_amount(activity)), "regions", regions);
}

json_t *ss_camera_field(const CameraPath *path, Extent size) {
    const double *net = path->net.along;
    return json_pack("{ss sf sf sf}", "move", ss_camera_move(path, size), "pan", rounded(net[AXIS_PAN]), "tilt",
                     rounded(net[AXIS_TILT]), "zoom", rounded(exp(fmin(net[AXIS_ZOOM], 20))));
}

json_t *ss_faces_field(const Boxes *faces, Extent size, int64_t frame) {
    json_t *array = json_array();
    for (size_t i = 0; i < faces->count; i++) {
        json_t *face = box_json(faces->items[i], size);
        json_object_set_new(face, "frame", json_integer(frame));
        json_array_append_new(array, face);
    }
    return array;
}
