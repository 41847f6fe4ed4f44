/* Storing what a describer has measured in a shot of the result. Each call is false if memory ran out. */
#pragma once

#include "base/arena.h"
#include "vision/describe/camera.h"
#include "vision/describe/faces.h"
#include "vision/describe/motion.h"

typedef struct {
    shotseg_shot *shot;
    Arena *arena;
    shotseg_box seen; /* the part of the whole picture that the describers were shown */
} ShotStore;

bool ss_store_motion(const ShotStore *store, const Activity *activity);
bool ss_store_camera(const ShotStore *store, const CameraPath *path, Extent size);
/* The boxes are in pixels of a picture of that size. */
bool ss_store_faces(const ShotStore *store, const Boxes *faces, Extent size, int64_t frame);

/* Gives `to` each description that `from` has. */
void ss_copy_descriptions(shotseg_shot *to, const shotseg_shot *from);

/* Whether every shot has some description. */
bool ss_all_described(const shotseg_result *result);
