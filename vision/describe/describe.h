/* --describe: fields for each shot, from pictures of it. */
#pragma once

#include "decode/observer.h"
#include "decode/picture/display.h"
#include "vision/runner.h"

typedef struct {
    char names[128];  /* of what is asked for, each followed by a comma */
    int as_published; /* the papers' methods, and nothing beside them */
    double motion_sensitivity;
    const char *cascade; /* NULL for the usual one */
} DescribeSettings;

/* One picture of a shot. */
typedef struct {
    const DescribeSettings *settings;
    Runner *runner;
    const Bitmap *picture; /* RGB, cropped and shrunk */
    shotseg_position position;
    int number; /* among the frames that are spread over the shot, from 0 */
} ShotPicture;

/* A row of the table in describe.c. `open` and `close` may be NULL. */
typedef struct {
    const char *name;
    size_t state_bytes; /* zeroed at first */
    int side;           /* of its pictures at most; 0 for SMALL_PICTURE_SIDE */
    int spread;         /* 0 for a picture every 0.12 s; otherwise this many over the shot, which takes a second pass */
    bool (*add)(void *state, const ShotPicture *seen, shotseg_error *error);
    /* Sets the shot's fields, and forgets it. Boxes among them are moved from the crop to the whole picture. */
    void (*end_shot)(void *state, json_t *fields);
    bool (*open)(void *state, const DescribeSettings *settings, shotseg_error *error);
    void (*close)(void *state); /* also after a failed `open` */
} Describer;

/* NULL past the last. */
const char *ss_describer_name(size_t index);

bool ss_describes(const DescribeSettings *settings, const char *name);

/* Whether any describer is asked for. */
bool ss_describing(const DescribeSettings *settings);

/* Refuses what a describer cannot work with, before any video is read. */
bool ss_describe_check(const DescribeSettings *settings, shotseg_error *error);

/* Its settings are DescribeSettings. */
extern const Observer DESCRIBE_OBSERVER;

/* The same for a result that is already there, by reading its video. */
bool ss_describe_result(const DescribeSettings *settings, const Observation *job, shotseg_error *error);
