/* The rule that groups shots into scenes.
 *
 * Each place where two shots meet gets a strength: the log of the odds that a scene starts there. It is high where the
 * shots before the place are alike, the shots after it are alike, and none on one side looks like any on the other. A
 * camera set-up that returns therefore holds a dialogue together, however different its two speakers look. Scenes then
 * start at the strongest places.
 *
 * The weights are those of a logistic regression on joined programmes and model-labelled films.
 * docs/scenes.md says how often it is right. */
#pragma once

#include "vision/scenes/palette.h"

/* One shot. All but the palette and the times may be zero. */
typedef struct {
    Palette palette;
    double start, seconds;
    double top_bar, side_bar; /* the thickness of the bars around its picture, as shares of the height and the width */
    bool after_fade;          /* or after black */
    double evidence; /* from elsewhere, such as the sound, that a scene starts with it; added to the strength */

    /* These are filled in. */
    double strength;
    bool starts_scene;
} SceneShot;

void ss_group_into_scenes(SceneShot *shots, size_t count);
