#include "base/missing.h"
#include "tools/search/index.h"

/* No index is ever open, so the other calls are never reached. */
static bool refuse(shotseg_error *error) {
    return ss_missing_library(error, SHOTSEG_ERROR_OUTPUT, "a search index", "SQLite");
}

bool ss_index_is_built(void) {
    return false;
}

SearchIndex *ss_index_open(const char *folder, shotseg_error *error) {
    (void)folder;
    refuse(error);
    return NULL;
}

void ss_index_close(SearchIndex *index) {
    (void)index;
}

bool ss_index_update(SearchIndex *index, const GArray *files, const Progress *watch, shotseg_error *error) {
    (void)index;
    (void)files;
    (void)watch;
    return refuse(error);
}

const IndexedFile *ss_indexed_file(const SearchIndex *index, const ResultFile *file) {
    (void)index;
    (void)file;
    return NULL;
}

bool ss_index_query(SearchIndex *index, const GArray *query, shotseg_error *error) {
    (void)index;
    (void)query;
    return refuse(error);
}

size_t ss_index_hit_count(const SearchIndex *index, const IndexedFile *file) {
    (void)index;
    (void)file;
    return 0;
}

bool ss_index_hit(SearchIndex *index, const IndexedFile *file, size_t number, Hit *hit, shotseg_error *error) {
    (void)index;
    (void)file;
    (void)number;
    (void)hit;
    return refuse(error);
}
