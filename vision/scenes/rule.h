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

/* One shot. All but the times and the palette may be zero. */
typedef struct {
    double start, seconds;
    double top_bar, side_bar; /* the thickness of the bars around its picture, as shares of the height and the width */
    double evidence; /* from elsewhere, such as the sound, that a scene starts with it; added to the strength */
    Palette palette;
    bool after_fade; /* or after black */

    /* These are filled in. */
    bool starts_scene;
    double strength;
} SceneShot;

void ss_group_into_scenes(SceneShot *shots, size_t count);
