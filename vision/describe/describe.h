/* --describe: fields for each shot, from pictures of it.
 *
 * A Describer looks at a few small pictures of one shot at a time. One observer, DESCRIBE_OBSERVER, picks and scales
 * those pictures for all the describers that are asked for. job/observers.c lists them. */
#pragma once

#include "decode/observer.h"
#include "decode/picture/display.h"
#include "vision/describe/fields.h"
#include "vision/runner.h"

enum { MOST_DESCRIBERS = 8 };

typedef struct Describer Describer;

typedef struct {
    const Describer *describers[MOST_DESCRIBERS]; /* those that are asked for, and then NULLs */
    int as_published;                             /* the papers' methods, and nothing beside them */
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

/* `open` and `close` may be NULL. */
struct Describer {
    size_t state_bytes; /* zeroed at first */
    int side;           /* of its pictures at most; 0 for SMALL_PICTURE_SIDE */
    int spread;         /* 0 for a picture every 0.12 s; otherwise this many over the shot, which takes a second pass */
    bool (*add)(void *state, const ShotPicture *seen, shotseg_error *error);
    /* Stores the shot's fields, and forgets the shot. False if memory ran out. */
    bool (*end_shot)(void *state, const ShotStore *store);
    bool (*open)(void *state, const DescribeSettings *settings, shotseg_error *error);
    void (*close)(void *state); /* also after a failed `open` */
};

extern const Describer MOTION_DESCRIBER, FACES_DESCRIBER, GROUPS_DESCRIBER;

/* Refuses what a describer cannot work with, before any video is read. */
bool ss_describe_check(const DescribeSettings *settings, shotseg_error *error);

/* Its settings are DescribeSettings. */
extern const Observer DESCRIBE_OBSERVER;

/* The same for a result that is already there, by reading its video. */
bool ss_describe_result(const DescribeSettings *settings, const Observation *job, shotseg_error *error);
