/* What the parts of the index share: index.c opens it, index_update.c fills it, and index_query.c asks it. */
#pragma once

#include "tools/search/index.h"

#include <sqlite3.h>

/* A shot's id is its file's id, followed by this many bits of its own index. SHOTSEG_MAX_FRAMES fits into them. */
enum { SHOT_BITS = 27 };

/* The columns of the table `shots`. The words follow in the order of WordsField. */
enum {
    COLUMN_ID,
    COLUMN_START_FRAME,
    COLUMN_END_FRAME,
    COLUMN_START_TIME,
    COLUMN_END_TIME,
    COLUMN_START_TIMECODE,
    COLUMN_END_TIMECODE,
    COLUMN_WORDS
};

struct SearchIndex {
    char *path;
    sqlite3 *database;
    bool damaged;
    GHashTable *files; /* an IndexedFile for each name */
    GStringChunk *texts;
    GArray *found;          /* the ids of the last query's shots, in order */
    sqlite3_stmt *shot_row; /* or NULL */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Sets the error from SQLite's last one, and is false. */
bool ss_index_fail(SearchIndex *index, shotseg_error *error);

bool ss_index_execute(SearchIndex *index, const char *statements, shotseg_error *error);
/* NULL on failure. */
sqlite3_stmt *ss_index_prepare(SearchIndex *index, const char *statement, shotseg_error *error);

/* Begins the transaction that answers come from, and reads `files`. That is empty after a failure. */
bool ss_index_begin_reading(SearchIndex *index, shotseg_error *error);
