/* Taking checked values out of a JSON object. Each member that is read is removed, so that the unknown ones remain.
 *
 * A fault does not stop the reading: the first one is kept, and later calls give harmless values. A caller can
 * therefore read a run of members and then check `failed` once. A member that is null counts as missing. */
#pragma once

#include "base/arena.h"
#include "shotseg.h"

#include <jansson.h>

typedef struct {
    Arena *arena; /* takes the texts */
    shotseg_error *error;
    char place[48]; /* of the object, for messages, as "shots[3]" */
    bool failed;
} MemberReader;

/* Notes that the member `key` is wrong, or the whole object if that is "". */
void ss_refuse_member(MemberReader *reader, const char *key, const char *fault);
/* Notes that memory ran out, unless `stored` is true. */
void ss_check_stored(MemberReader *reader, bool stored);

/* A `fallback` of NAN makes the member required. */
double ss_take_number(MemberReader *reader, json_t *object, const char *key, double low, double high, double fallback);
int64_t ss_take_whole(MemberReader *reader, json_t *object, const char *key, double low, double high, double fallback);
bool ss_take_flag(MemberReader *reader, json_t *object, const char *key, bool fallback);
/* A `fallback` of 0/0 makes the member required. */
shotseg_ratio ss_take_ratio(MemberReader *reader, json_t *object, const char *key, shotseg_ratio fallback);
/* NULL if it is missing. */
const char *ss_take_text(MemberReader *reader, json_t *object, const char *key);
/* A new reference to a list or an object, or NULL if it is missing. */
json_t *ss_take_container(MemberReader *reader, json_t *object, const char *key, json_type type);
/* All that remains, as an `extra`. */
const char *ss_take_rest(MemberReader *reader, const json_t *object);
