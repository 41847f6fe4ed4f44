/* A storyboard: index.html, stills/, sheets/ and shots.json in one folder. */
#pragma once

#include "base/output/folder.h"
#include "base/progress.h"
#include "decode/frame_reader.h"
#include "export/lists/selection.h"
#include "export/pictures/image.h"
#include "result/frame_log.h"

enum { MAX_STILLS = 99 };

#define STORYBOARD_PAGE "index.html"
#define STORYBOARD_RESULT "shots.json"

#define STILL_PLACES "best|first"
typedef enum { STILL_BEST, STILL_FIRST } StillPlace;

typedef struct {
    int stills;         /* for each shot */
    int size;           /* the most pixels on a still's longer side; 0 for the video's own */
    ImageFormat format; /* of stills and contact sheets */
    const char *title;  /* NULL for the video's name */
    OutputGuard guard;
    StillPlace place; /* of each shot's first still */
    int denoise;      /* how many frames to merge into each still; 0 for none */
    bool proxy;       /* write a small copy of the video for the page to play */
    Selection selection;
    shotseg_options hardware; /* its backend, device and threads */
    Progress watch;
} StoryboardSettings;

#define STORYBOARD_SETTINGS_INIT \
    { .stills = 1, .size = 960 }

/* Reads the video at result->video.path. Makes the folder if need be; on failure, leaves it as it was. */
bool ss_storyboard(const shotseg_result *result, const StoryboardSettings *settings, const char *folder,
                   shotseg_error *error);

/* The stills alone, in order. They are encoded too if `encode` is set. */
bool ss_each_still(const shotseg_result *result, const StoryboardSettings *settings, bool encode,
                   bool (*on_still)(void *user, const shotseg_still *still), void *user, shotseg_error *error);

/* The refusals that can be made before a long detection. */
bool ss_storyboard_check(const StoryboardSettings *settings, const char *folder, shotseg_error *error);

/* A storyboard's files, as their folder's list knows them. `result` is NULL for one that is yet to be detected. */
OutputSet ss_storyboard_set(const shotseg_result *result, OutputGuard guard);
