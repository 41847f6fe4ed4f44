/* Every option of a job, for the command, batch, C and Python alike. */
#pragma once

#include "base/option.h"
#include "export/clips/split.h"
#include "export/lists/format.h"
#include "export/storyboard/storyboard.h"
#include "vision/describe/describe.h"
#include "vision/edges/edges.h"

#define PROFILES "default|paper"

enum { MOST_THREADS = 4096, MOST_OPTIONS = 96 };

/* An option's flags: first the groups that commands take, of which a row has one for each command. */
enum {
    FOR_DETECTION = 1 << 0,
    FOR_EDGES = 1 << 1,
    FOR_INPUT = 1 << 2,
    FOR_DECODER = 1 << 3,
    FOR_HARDWARE = 1 << 4,
    FOR_DESCRIBING = 1 << 5,
    FOR_LISTS = 1 << 6,
    FOR_RANGES = 1 << 7,
    FOR_STORYBOARD = 1 << 8,
    FOR_SPLIT = 1 << 9,
    FOR_OUTPUTS = 1 << 10,
    FOR_LIBRARY = 1 << 11, /* no command has it */
    FOR_BATCH = 1 << 12,   /* batch has it too, and makes the outputs beside its results again when it changes */
    FOR_DETECTING = FOR_DETECTION | FOR_EDGES | FOR_INPUT | FOR_DECODER | FOR_HARDWARE,

    NEEDS_DETECTION = 1 << 16, /* it means nothing beside a saved result */
    RESTARTS = 1 << 17,        /* the model and the GPU are set up again */
    CHANGES_RESULT = 1 << 18,  /* it goes into a result's settings and batch's digest, as those of 1.0 do by name */
    ENCODES = 1 << 19,         /* it means nothing with --copy */
    CLEANS = 1 << 20           /* giving it implies --clean */
};

typedef struct Settings {
    shotseg_options detect;
    Length duration;
    EdgeMethod edges;
    DescribeSettings describe;
    RangeLimits limits;
    ExportSettings lists;
    StoryboardSettings storyboard;
    SplitSettings split;
    const char *leave_out;
    bool force, dry_run;
    bool scores, early_stills;
    const char *given[MOST_OPTIONS]; /* the text of each row that was set */
} Settings;

extern const Settings DEFAULT_SETTINGS;

/* NULL past the last, and for an unknown name. */
const Option *ss_option_at(size_t index);
const Option *ss_option_named(const char *name);
size_t ss_option_index(const Option *option);

/* The text must outlive the settings. NULL restores the default. */
bool ss_settings_set(Settings *settings, const Option *option, const char *text, shotseg_error *error);

/* The first row from `index` on that has one of the flags and is not at its default; NULL if there is none. */
const Option *ss_next_changed(const Settings *settings, unsigned flags, size_t index);

/* Those rows as " name=value". For g_free(). */
char *ss_changed_text(const Settings *settings, unsigned flags);

/* Checks the options against each other, and gives those of detection with the range settled. */
bool ss_settings_check(const Settings *settings, shotseg_options *settled, shotseg_error *error);

/* The parser of a format's name, into a `const Format *`. */
OptionParser ss_option_format;
