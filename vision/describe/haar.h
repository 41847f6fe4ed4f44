/* A Haar cascade, read from OpenCV's XML. */
#pragma once

#include "base/list.h"
#include "compute/maths/faces.h"
#include "shotseg.h"

typedef struct {
    Box boxes[HAAR_RECTANGLES];
    float weights[HAAR_RECTANGLES];
    float threshold, below, above;
} HaarTest;

typedef struct {
    Extent window;
    SS_LIST(HaarTest) tests;
    SS_LIST(CascadeStage) stages;
} HaarCascade;

/* A NULL path loads the default cascade, for frontal faces. Only upright features with one decision each are supported.
 */
bool ss_haar_load(HaarCascade *cascade, const char *path, shotseg_error *error);

/* Loads the cascade for faces in profile from the default cascade's folder. If the file is missing, this succeeds and
 * the cascade has no stages. */
bool ss_haar_load_profile(HaarCascade *cascade, shotseg_error *error);

/* Safe on a zeroed one. */
void ss_haar_free(HaarCascade *cascade);
