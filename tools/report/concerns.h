/* Decides which files of a batch a person should look at, and why. */
#pragma once

#include "result/result.h"

/* The most serious comes first. The report lists the states before STATE_SKIPPED as needing a look. */
typedef enum {
    STATE_FAILED,
    STATE_UNFINISHED,
    STATE_DAMAGED,
    STATE_BLANK,
    STATE_FLICKERING,
    STATE_DOUBTFUL,
    STATE_UNCUT,
    STATE_SKIPPED,
    STATE_CORRECTED,
    STATE_PLAIN
} FileState;

/* Empty for STATE_PLAIN. */
const char *ss_state_name(FileState state);

/* `*reason` is set, for g_free(), if there is one. */
FileState ss_judge_result(const shotseg_result *result, char **reason);
