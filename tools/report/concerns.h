/* Which files of an archive need a person's look. */
#pragma once

#include "result/result.h"

/* The gravest first. Those before STATE_SKIPPED need a look. */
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
} State;

/* Empty for STATE_PLAIN. */
const char *ss_state_name(State state);

/* `*reason` is set, for g_free(), if there is one. */
State ss_judge_result(const shotseg_result *result, char **reason);
