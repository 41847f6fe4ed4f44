/* The fields that describe a shot, as new JSON values. Boxes are in shares of the picture as a player shows it. */
#pragma once

#include "vision/describe/camera.h"
#include "vision/describe/faces.h"
#include "vision/describe/motion.h"

#include <jansson.h>

json_t *ss_motion_field(const Activity *activity);
json_t *ss_camera_field(const CameraPath *path, Extent size);
json_t *ss_faces_field(const Boxes *faces, Extent size, int64_t frame);
