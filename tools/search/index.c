#include "base/error.h"
#include "tools/batch/names.h"
#include "tools/search/index_internal.h"

#include <unistd.h>

/* Give it a new number whenever the tables change. */
#define INDEX_NAME "search-1.sqlite"

enum { WAIT_FOR_OTHERS_MS = 10000 };

/* `words` holds terms as base/terms.h makes them, so FTS5 need only split them at their spaces. The timecodes have a
 * narrow table of their own, as a search reads all of it. */
static const char TABLES[] =
    "CREATE TABLE IF NOT EXISTS files(id INTEGER PRIMARY KEY, name UNIQUE, stamp, is_result, edited, video,"
    " working_folder, fingerprint);"
    "CREATE TABLE IF NOT EXISTS shots(id INTEGER PRIMARY KEY, start_frame, end_frame, start_time, end_time,"
    " start_timecode, end_timecode, title, note, text, ocr, description);"
    "CREATE TABLE IF NOT EXISTS timecodes(id INTEGER PRIMARY KEY, first, after_last);"
    "CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize = ascii, columnsize = 0);";

bool ss_index_is_built(void) {
    return true;
}

bool ss_index_fail(SearchIndex *index, shotseg_error *error) {
    const int code = sqlite3_errcode(index->database);
    index->damaged |=
        code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT;
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: %s", index->path, sqlite3_errmsg(index->database));
}

bool ss_index_execute(SearchIndex *index, const char *statements, shotseg_error *error) {
    if (sqlite3_exec(index->database, statements, NULL, NULL, NULL) != SQLITE_OK)
        return ss_index_fail(index, error);
    return true;
}

sqlite3_stmt *ss_index_prepare(SearchIndex *index, const char *statement, shotseg_error *error) {
    sqlite3_stmt *prepared = NULL;
    if (sqlite3_prepare_v2(index->database, statement, -1, &prepared, NULL) != SQLITE_OK)
        ss_index_fail(index, error);
    return prepared;
}

static char *kept_text(SearchIndex *index, sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? g_string_chunk_insert(index->texts, text) : NULL;
}

bool ss_index_begin_reading(SearchIndex *index, shotseg_error *error) {
    enum { ID, NAME, STAMP, IS_RESULT, EDITED, VIDEO, WORKING_FOLDER, FINGERPRINT };
    g_hash_table_remove_all(index->files);
    g_string_chunk_clear(index->texts);
    if (!ss_index_execute(index, "BEGIN", error))
        return false;
    g_autoptr(sqlite3_stmt) row = ss_index_prepare(index, "SELECT * FROM files WHERE name NOT NULL", error);
    if (!row)
        return false;
    int status = sqlite3_step(row);
    for (; status == SQLITE_ROW; status = sqlite3_step(row)) {
        const IndexedFile file = {sqlite3_column_int(row, ID),        kept_text(index, row, STAMP),
                                  sqlite3_column_int(row, IS_RESULT), sqlite3_column_int(row, EDITED),
                                  kept_text(index, row, VIDEO),       kept_text(index, row, WORKING_FOLDER),
                                  kept_text(index, row, FINGERPRINT)};
        g_hash_table_insert(index->files, kept_text(index, row, NAME), g_memdup2(&file, sizeof file));
    }
    if (status == SQLITE_DONE)
        return true;
    g_hash_table_remove_all(index->files);
    return ss_index_fail(index, error);
}

static bool connect(SearchIndex *index, shotseg_error *error) {
    g_autofree char *parent = g_path_get_dirname(index->path);
    mkdir(parent, 0777); /* a failure shows when the file is opened */
    /* SQLite would take a relative path that starts with "file:" for an address. */
    g_autofree char *path =
        g_path_is_absolute(index->path) ? g_strdup(index->path) : g_strconcat("./", index->path, NULL);
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &index->database, flags, NULL) != SQLITE_OK)
        return ss_index_fail(index, error);
    sqlite3_busy_timeout(index->database, WAIT_FOR_OTHERS_MS);
    if (!ss_index_execute(index, TABLES, error))
        return false;
    return ss_index_begin_reading(index, error);
}

SearchIndex *ss_index_open(const char *folder, shotseg_error *error) {
    for (int attempt = 0; attempt < 2; attempt++) {
        g_autoptr(SearchIndex) index = g_new0(SearchIndex, 1);
        index->path = g_build_filename(folder, STATE_FOLDER, INDEX_NAME, NULL);
        index->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
        index->texts = g_string_chunk_new(1 << 16);
        if (connect(index, error))
            return g_steal_pointer(&index);
        if (!index->damaged)
            break;
    }
    return NULL;
}

void ss_index_close(SearchIndex *index) {
    if (!index)
        return;
    sqlite3_finalize(index->shot_row);
    sqlite3_close(index->database);
    if (index->damaged)
        unlink(index->path);
    g_clear_pointer(&index->found, g_array_unref);
    g_hash_table_unref(index->files);
    g_string_chunk_free(index->texts);
    g_free(index->path);
    g_free(index);
}

const IndexedFile *ss_indexed_file(const SearchIndex *index, const ResultFile *file) {
    const IndexedFile *known = g_hash_table_lookup(index->files, file->name);
    return known && g_strcmp0(known->stamp, file->stamp.text) == 0 ? known : NULL;
}
