/* The two searches behind `shotseg find`: for the shot that an image comes from, among results that have signatures,
 * and for the label of a texture, among folders of example pictures. */
#pragma once

#include "vision/runner.h"

#include <glib.h>
#include <jansson.h>

typedef struct {
    Runner runner;
    char **images;
    int image_count;
    int top;          /* how many matches to list for each image */
    int as_published; /* compare covariances only, and no sketches */
    int64_t frame;    /* the one to use where an "image" is a video */
    const char *folder;
    GPtrArray *files; /* in the folder and below, in order */
    void (*warn)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    char **(*locate)(const shotseg_result *result); /* ss_locate_video() */
    json_t *answers;                                /* an object for each image, to which a search adds its ranking */
} Search;

/* Adds "shots" and "matched". If the folder holds no result at all, it adds nothing and succeeds. */
bool ss_find_shots(Search *search, shotseg_error *error);

/* Adds "labels", which are the names of the folders that hold the examples. */
bool ss_find_texture(Search *search, shotseg_error *error);
