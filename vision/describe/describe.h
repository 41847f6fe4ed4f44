/* `--describe motion`, `faces` and `groups` add fields to each shot. Each is a Describer, which is given some of a
 * shot's pictures and then asked for the shot's fields. DESCRIBE_OBSERVER runs the describers during a detection, and
 * ss_describe_result runs them on a saved result. */
#pragma once

#include "decode/observer.h"
#include "decode/picture/display.h"
#include "vision/describe/fields.h"
#include "vision/runner.h"

enum { MOST_DESCRIBERS = 8 };

typedef struct Describer Describer;

typedef struct {
    const Describer *describers[MOST_DESCRIBERS]; /* those that are asked for, and then NULLs */
    int as_published;                             /* use the papers' methods without shotseg's additions */
    double motion_sensitivity;
    const char *cascade;           /* the path of a face cascade; NULL for the default */
    const char *subtitle_encoding; /* of subtitle files that are not Unicode; NULL for Windows-1252 */
    const char *ocr_language;      /* as Tesseract names it; NULL for English */
} DescribeSettings;

/* One picture of a shot. */
typedef struct {
    const DescribeSettings *settings;
    Runner *runner;
    const Bitmap *picture; /* RGB, cropped and shrunk */
    shotseg_position position;
    int number; /* among the frames that are spread over the shot, from 0 */
} ShotPicture;

/* `open`, `close` and `finish` may be NULL. */
struct Describer {
    size_t state_bytes; /* zeroed at first */
    int side;           /* the longest side of its pictures; 0 for small ones of the shot's content alone */
    int spread;         /* 0 for a picture every 0.12 s; otherwise this many over the shot, which takes a second pass */
    double spread_seconds; /* if set, a long shot gets more than `spread`: a picture for each this many seconds */
    bool (*add)(void *state, const ShotPicture *shot_picture, shotseg_error *error);
    /* Stores the shot's fields, and forgets the shot. False if memory ran out. */
    bool (*end_shot)(void *state, const ShotStore *store);
    bool (*open)(void *state, const DescribeSettings *settings, shotseg_error *error);
    void (*close)(void *state); /* also after a failed `open` */
    /* After the last shot. It may add to the result. */
    bool (*finish)(void *state, const Observation *job, shotseg_error *error);
    const Describer *published; /* takes its place with `as_published`, unless this is NULL */
};

extern const Describer MOTION_DESCRIBER, FACES_DESCRIBER, PUBLISHED_FACES_DESCRIBER, GROUPS_DESCRIBER;

/* Refuses what a describer cannot work with, before any video is read. */
bool ss_describe_check(const DescribeSettings *settings, shotseg_error *error);

/* Its settings are DescribeSettings. */
extern const Observer DESCRIBE_OBSERVER;

/* Describes the shots of an existing result, by reading its video again. */
bool ss_describe_result(const DescribeSettings *settings, const Observation *job, shotseg_error *error);
