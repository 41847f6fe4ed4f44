/* The files that a plan's paths and list stand for. */
#pragma once

#include "tools/batch/digest.h"
#include "tools/batch/plan.h"

#include <limits.h>

typedef struct {
    int64_t size, modified;     /* in bytes and nanoseconds; summed over the images of a sequence */
    int failure;                /* an errno if it cannot be examined */
    const char *reason_to_skip; /* as for a pipe, socket or device; NULL for a file that should be read */
    Digest subtitles;           /* of the files beside it that --describe text reads; zeroed if there are none */
    /* The queue stores the members above as they are, and these three as text. */
    char path[PATH_MAX];  /* absolute */
    char given[PATH_MAX]; /* as reached from the path that the user gave */
    char name[PATH_MAX];  /* the name that it asks for */
} SourceFile;

/* Returns false to stop, having set the error. */
typedef bool (*SourceVisitor)(void *user, const SourceFile *source, shotseg_error *error);

/* Visits the sources of the plan's shard, in the same order on every run. The output folder must exist. */
bool ss_sources_visit(const BatchPlan *plan, SourceVisitor visit, void *user, shotseg_error *error);
