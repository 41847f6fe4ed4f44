/* What became of a source. Records let a run resume without reading results, and keep two sources off one name. */
#pragma once

#include "shotseg.h"
#include "tools/batch/digest.h"

#include <limits.h>

typedef enum {
    OUTCOME_UNFINISHED,
    OUTCOME_DONE,
    OUTCOME_DAMAGED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_COUNT
} Outcome;

#define CORRECTED "a person" /* as a maker */

typedef struct {
    Outcome outcome;
    double seconds; /* of video */
    char source[PATH_MAX], name[PATH_MAX];
    char fingerprint[33];
    char key[33];      /* a digest of the settings and of the source's size and time */
    char maker[48];    /* the version and the model that made the result; empty if 1.0 did */
    char stamp[48];    /* the result's size and time */
    char content[33];  /* the result's digest; empty if 1.0 or 1.1 wrote the record */
    char extras[512];  /* suffixes of the outputs made from that result, each with any mark and a slash */
    char reason[1024]; /* why it is damaged, skipped or failed */
} Record;

/* False if the file is missing or is not a record. */
bool ss_record_read(const char *path, Record *record);
bool ss_record_parse(const char *text, size_t length, Record *record);

char *ss_record_text(const Record *record);
