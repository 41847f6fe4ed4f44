/* Finding faces by Viola and Jones's method. A Haar cascade is tried on every window of a pyramid of the picture, and
 * each cluster of windows that pass becomes one face. */
#pragma once

#include "vision/describe/haar.h"
#include "vision/runner.h"

enum { MAX_FACE_PICTURE_SIDE = 4096 };

typedef SS_LIST(Box) Boxes;

/* Begins a job on a gray picture. It has no levels, and must not be run, if the picture is smaller than the window. */
bool ss_faces_prepare(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, FaceJob *job,
                      shotseg_error *error);

/* Replaces the list's items with the faces, the largest first. */
bool ss_find_faces(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, Boxes *faces,
                   shotseg_error *error);

/* Which windows are tried. */
typedef struct {
    double least_scale, most_scale; /* of the cascade's window */
    double ratio;                   /* from one scale to the next */
    int step;                       /* between windows; 0 for 2 below a scale of 2 and 1 from there, as published */
} PyramidPlan;

/* Appends every window that passes the cascade. */
bool ss_face_windows(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, PyramidPlan plan,
                     Boxes *windows, shotseg_error *error);

typedef struct {
    Box box;
    int windows;
} FaceCluster;

typedef SS_LIST(FaceCluster) FaceClusters;

/* Appends the mean box of each cluster that has at least `least` windows. False if memory ran out. */
bool ss_count_clusters(const Boxes *windows, int least, FaceClusters *found);

/* The faces among windows that passed: the mean of each cluster of at least four. False if memory ran out. */
bool ss_cluster_windows(const Boxes *windows, Boxes *faces);
