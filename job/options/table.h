/* Every option of a job, for the command, batch, C and Python alike.
 *
 * An option is a field of Settings and a row of the table in options.c. From the row come its flag and help, its place
 * in shotseg_option_at() and so Python's keyword, and what job/options/saved.h stores. */
#pragma once

#include "base/option.h"
#include "export/clips/split.h"
#include "export/lists/format.h"
#include "export/storyboard/storyboard.h"
#include "vision/describe/describe.h"
#include "vision/edges/edges.h"

#define PROFILES "default|paper"

enum { MOST_THREADS = 4096, MOST_OPTIONS = 96 };

/* A row's flags. The FOR_ ones are groups: a command takes, and a call reads, the rows of some groups. */
enum {
    FOR_DETECTION = 1 << 0,
    FOR_EDGES = 1 << 1,
    FOR_PART = 1 << 2,    /* which part of the video */
    FOR_OPENING = 1 << 3, /* how to open it */
    FOR_DECODER = 1 << 4,
    FOR_HARDWARE = 1 << 5,
    FOR_DESCRIBING = 1 << 6,
    FOR_LISTS = 1 << 7,
    FOR_RANGES = 1 << 8,
    FOR_STILLS = 1 << 9,
    FOR_PAGE = 1 << 10, /* the rest of a storyboard */
    FOR_SPLIT = 1 << 11,
    FOR_OUTPUTS = 1 << 12,
    FOR_LIBRARY = 1 << 13, /* no command has it */
    FOR_BATCH = 1 << 14,   /* batch has it too, and makes the outputs beside its results again when it changes */
    FOR_FRAMES = 1 << 15,
    FOR_DETECTING = FOR_DETECTION | FOR_EDGES | FOR_PART | FOR_OPENING | FOR_DECODER | FOR_HARDWARE,
    FOR_STORYBOARD = FOR_STILLS | FOR_PAGE,

    NEEDS_DETECTION = 1 << 16, /* it means nothing beside a saved result */
    RELOADS_MODEL = 1 << 17,   /* setting it makes a context set up its model and GPU again */
    NEEDS_ENCODER = 1 << 18,   /* it means nothing with --copy */
    IMPLIES_CLEAN = 1 << 19,

    /* Such a row is saved with a result, and counts in batch's digest, whenever it is not at its default. */
    CHANGES_RESULT = 1 << 20,
    /* These two change the result too. The fixed head of batch's digest covers them, so no new row may have them. */
    SAVED_ALWAYS = 1 << 21,
    SAVED_ELSEWHERE = 1 << 22 /* through other rows, in the member "describe", or with the video */
};

typedef struct Settings {
    shotseg_options detect;
    Length duration;
    EdgeMethod edges;
    unsigned descriptions; /* bit i stands for ss_description_name(i) */
    DescribeSettings describe;
    RangeLimits limits;
    ExportSettings lists;
    StoryboardSettings storyboard;
    SplitSettings split;
    Selection selection;
    bool force, dry_run;
    bool scores, early_stills;
    ClipShape kept;                  /* of the frames that a detection keeps */
    const char *given[MOST_OPTIONS]; /* the text of each row that was set */
} Settings;

extern const Settings DEFAULT_SETTINGS;

/* NULL past the last, and for an unknown name. */
const Option *ss_option_at(size_t index);
const Option *ss_option_named(const char *name);
size_t ss_option_index(const Option *option);

static inline bool ss_saved_when_changed(const Option *option) {
    return option->flags & CHANGES_RESULT;
}

/* The text must outlive the settings. NULL restores the default. */
bool ss_settings_set(Settings *settings, const Option *option, const char *text, shotseg_error *error);

/* The text that an option was set to, or NULL. */
const char *ss_option_given(const Settings *settings, const char *name);

/* Whether it was set, and to something other than its default. */
bool ss_option_changed(const Settings *settings, const Option *option);

/* The first such row that has one of the flags; NULL if there is none. */
const Option *ss_first_changed(const Settings *settings, unsigned flags);

/* All such rows, each as " name=value". For g_free(). */
char *ss_changed_text(const Settings *settings, unsigned flags);

/* Checks the options against each other, and gives those of detection with the range settled. */
bool ss_settings_check(const Settings *settings, shotseg_options *settled, shotseg_error *error);
