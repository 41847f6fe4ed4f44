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

/* NULL is the frontal-face cascade that the build names. Takes cascades of upright features with one decision each. */
bool ss_haar_load(HaarCascade *cascade, const char *path, shotseg_error *error);

/* The cascade for faces in profile, from the folder of the usual one. It has no stages if it is not there. */
bool ss_haar_load_profile(HaarCascade *cascade, shotseg_error *error);

/* Safe on a zeroed one. */
void ss_haar_free(HaarCascade *cascade);
