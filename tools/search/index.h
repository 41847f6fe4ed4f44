/* The search index of a folder of results: an SQLite database with FTS5, in the folder's .shotseg.
 *
 * It holds nothing but what the results hold, so it may be removed at any time. It has the stamp of each result as that
 * was when it was read, and answers only for results that still have their stamp. A damaged index removes itself. */
#pragma once

#include "base/progress.h"
#include "tools/search/hit.h"
#include "tools/search/result_files.h"

typedef struct SearchIndex SearchIndex;

/* What the index knows of a file. The texts may be NULL. */
typedef struct {
    int64_t id;
    const char *stamp;
    bool is_result; /* and not some other JSON */
    bool edited;
    const char *video, *working_folder, *fingerprint;
} IndexedFile;

/* False in a build without SQLite, where no index can be opened. */
bool ss_index_is_built(void);

/* Makes it if need be. All answers come from one state of it, whatever other processes do. NULL on failure. */
SearchIndex *ss_index_open(const char *folder, shotseg_error *error);
/* Safe on NULL. */
void ss_index_close(SearchIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchIndex, ss_index_close)

/* Reads those of the files, an array of ResultFile, that are new or changed, and forgets all that are not among them.
 * After a failure the index still answers for the files that it has. */
bool ss_index_update(SearchIndex *index, const GArray *files, const Progress *watch, shotseg_error *error);

/* NULL unless the index has the file as it is now. */
const IndexedFile *ss_indexed_file(const SearchIndex *index, const ResultFile *file);

/* Finds the shots for a query of ss_query_new(). The next two calls then tell them. */
bool ss_index_query(SearchIndex *index, const GArray *query, shotseg_error *error);
size_t ss_index_hit_count(const SearchIndex *index, const IndexedFile *file);
/* The texts last until the next call. */
bool ss_index_hit(SearchIndex *index, const IndexedFile *file, size_t number, Hit *hit, shotseg_error *error);
