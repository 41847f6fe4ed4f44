/* Scenes group a result's shots. A result has none, or they tile its shots. Only where a scene starts is its own:
 * its end and its shots follow from that, and ss_fit_scenes() works them out. */
#pragma once

#include "result/result.h"

/* Call it after adding scenes or changing shots. The scenes must be in order. Each moves to the nearest start of a
 * shot, and the first to the first. Two that come to the same shot become one, with the titles of both.
 * False if memory ran out. */
bool ss_fit_scenes(shotseg_result *result);

/* The index of the scene that holds a shot. The result must have scenes. */
size_t ss_scene_of_shot(const shotseg_result *result, size_t shot);

/* From the start of the scene's first shot that is not omitted to the end of its last. Empty if all are omitted. */
shotseg_span ss_scene_span(const shotseg_result *result, size_t scene);

/* A new result with a shot for each scene, so that any output can be made of scenes. Such a shot has its scene's title,
 * and with `always_named` the scene's name. It is starred if any of the scene's shots is. NULL on failure, as when the
 * result has no scenes. */
shotseg_result *ss_scenes_as_shots(const shotseg_result *result, bool always_named, shotseg_error *error);

/* Its title on one printable line, or else "Scene 3". For g_free(). */
char *ss_scene_name(const shotseg_result *result, size_t scene);
