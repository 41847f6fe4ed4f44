/* Finding shots by their words among saved results.
 *
 * The results are the truth. A search of a folder first brings its index up to date. It then takes from the index the
 * hits of each result that has not changed since, and reads any other result itself. So an index that is stale,
 * read-only, damaged or missing costs time, and never changes the answer. */
#pragma once

#include "base/progress.h"
#include "tools/search/hit.h"

typedef struct {
    GArray *query; /* of ss_query_new() */
    size_t top;    /* the most hits to keep */
    Progress watch;
    void (*warn)(const char *format, ...) __attribute__((format(printf, 1, 2)));

    GArray *hits; /* of Hit, by result and then by time */
    size_t total; /* with those past `top` */
    size_t results, unreadable;
    GStringChunk *texts; /* of the hits */
} WordSearch;

/* A `top` of 0 keeps all. */
WordSearch ss_word_search_new(const char *typed, size_t top);
void ss_word_search_free(WordSearch *search);

/* Adds the hits of a folder or of one result. A broken result in a folder is warned of, and counted as unreadable. */
bool ss_search_in(WordSearch *search, const char *path, shotseg_error *error);

/* Makes a folder's index current, so that the next search is quick. */
bool ss_refresh_index(const char *folder, const Progress *watch, shotseg_error *error);
