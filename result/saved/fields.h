/* The optional fields of a shot and of a run, as tables that drive both saving and loading.
 *
 * A saved result may hold anything in these fields. Loading moves each value that fits its row into the struct, and
 * keeps all the others in the struct's `extra`. Saving writes both, so whatever was loaded is saved again. */
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct FieldTable FieldTable;

/* For a shotseg_shot, without its span; and for a shotseg_run_report. */
extern const FieldTable SHOT_FIELDS, RUN_FIELDS;

/* All these are false if memory ran out. */

/* Adds the fields that `item` has to the object. */
bool ss_save_fields(json_t *object, const FieldTable *table, const void *item);

/* Sets every field of the table in `item`. It takes the members out of the object, which may be NULL. */
bool ss_load_fields(json_t *object, const FieldTable *table, void *item, Arena *arena);

/* Adds those members of an `extra` that the object lacks. */
bool ss_save_extra(json_t *object, const char *extra);

/* Stores what is left of an object as an `extra`. */
bool ss_load_extra(const json_t *object, const char **extra, Arena *arena);
