/* The state that runs share in FOLDER/.shotseg: records, lists of files, locks, and which shards have ended. */
#pragma once

#include "tools/batch/record.h"
#include "tools/batch/shard.h"

#include <glib.h>

bool ss_store_create(const char *folder, shotseg_error *error);

char *ss_store_output(const char *folder, const char *name, const char *suffix);
char *ss_store_records(const char *folder);

/* Where the list of a name's files is (see base/output/folder.h). */
char *ss_store_file_list(const char *folder, const char *name);

bool ss_store_read(const char *folder, const char *name, Record *record);
void ss_store_forget(const char *folder, const char *name);
/* Needs the name's lock. */
bool ss_store_write(const char *folder, const Record *record, shotseg_error *error);

/* Sets `lock` to -1 if the name is being worked on. A lock ends with its process. */
bool ss_store_lock(const char *folder, const char *name, int *lock, shotseg_error *error);
void ss_store_unlock(int lock);

bool ss_store_mark_shard(const char *folder, Shard shard, bool ended, shotseg_error *error);

/* The indices of the shards that have not ended, of the division that was used last. `count` is 0 if none was. */
GArray *ss_store_open_shards(const char *folder, int *count);
