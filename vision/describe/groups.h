/* Gives shots from the same camera set-up the same group number, by comparing each shot with those before it. */
#pragma once

#include "vision/find/signature.h"

enum { REMEMBERED_SHOTS = 64, GROUP_VIEWS = 3 };

typedef struct {
    View views[GROUP_VIEWS];
    SketchFraming framings[GROUP_VIEWS];
    int count; /* of views */
    int group;
} GroupedShot;

/* Starts zeroed. Only recent shots are remembered, which keeps the time linear, and keeps chance likenesses from
 * joining distant scenes. */
typedef struct {
    GroupedShot shots[REMEMBERED_SHOTS]; /* a ring */
    int64_t seen;
    int groups;
} Grouping;

/* The group of the next shot, from 1: that of its nearest neighbour if one is near enough, or else a new one.
 * Views are compared by their sketches if they have them. */
int ss_group_shot(Grouping *grouping, const Signature *signature);
