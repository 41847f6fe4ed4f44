/* Deciding, from records alone, what a source is called and whether anything is left to do for it. */
#pragma once

#include "tools/batch/record.h"
#include "tools/batch/sources.h"

/* What results should be made with. */
typedef struct {
    Digest digest; /* of all that decides one, besides the video and the maker */
    char maker[48];
} Wanted;

/* Fails if the plan's options or files cannot be used. */
bool ss_plan_wants(const BatchPlan *plan, Wanted *wanted, shotseg_error *error);

/* The suffixes of the outputs that a plan asks for besides the result: formats, a storyboard, clips. NULL past the
 * last. */
const char *ss_extra_suffix(const BatchPlan *plan, size_t index);

Digest ss_source_key(const Digest *settings, const SourceFile *source);

/* The record of the first name for the source that belongs to no other; a blank one if that name is free. */
void ss_record_find(const BatchPlan *plan, const SourceFile *source, Record *record);

bool ss_record_is_current(const BatchPlan *plan, const Record *record, const SourceFile *source, const Digest *key);

/* Whether the result is as the record left it. */
bool ss_record_matches_result(const BatchPlan *plan, const Record *record);
void ss_record_stamp_result(const BatchPlan *plan, Record *record);

/* Whether this output was made from the record's result and is still there. */
bool ss_record_has_extra(const BatchPlan *plan, const Record *record, const char *suffix);
void ss_record_add_extra(const BatchPlan *plan, Record *record, const char *suffix);
