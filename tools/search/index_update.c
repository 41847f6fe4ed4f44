#include "result/corrections.h"
#include "result/load.h"
#include "result/shots.h"
#include "tools/search/index_internal.h"

/* An update that is stopped keeps what it has committed, and others get their turn in between. */
enum { SHOTS_IN_A_TRANSACTION = 50000 };

/* A file's times move in steps: of a few milliseconds, or on some file systems of one or two seconds. */
enum { FINE_STEP_US = 20000, COARSE_STEP_US = 2000000 };

enum {
    FIND_FILE,
    DROP_FILE,
    DROP_SHOTS,
    DROP_TIMECODES,
    DROP_WORDS,
    ADD_FILE,
    ADD_SHOT,
    ADD_TIMECODES,
    ADD_WORDS,
    STATEMENTS
};
static const char *const TEXTS[STATEMENTS] = {
    "SELECT id, stamp FROM files WHERE name = ?",
    "DELETE FROM files WHERE id = ?",
    "DELETE FROM shots WHERE id BETWEEN ? AND ?",
    "DELETE FROM timecodes WHERE id BETWEEN ? AND ?",
    "DELETE FROM words WHERE rowid BETWEEN ? AND ?",
    "INSERT INTO files VALUES(NULL, ?, ?, ?, ?, ?, ?, ?)",
    "INSERT INTO shots VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    "INSERT INTO timecodes VALUES(?, ?, ?)",
    "INSERT INTO words(rowid, terms) VALUES(?, ?)",
};

typedef struct {
    SearchIndex *index;
    sqlite3_stmt *statements[STATEMENTS];
    size_t uncommitted; /* shots */
    shotseg_error *error;
} IndexUpdate;

/* The text must last until the statement has run. */
static void bind_text(sqlite3_stmt *statement, int place, const char *text) {
    sqlite3_bind_text(statement, place, text, -1, SQLITE_STATIC);
}

static bool run(IndexUpdate *update, sqlite3_stmt *statement) {
    if (sqlite3_step(statement) != SQLITE_DONE)
        return ss_index_fail(update->index, update->error);
    sqlite3_reset(statement);
    return true;
}

static bool drop_file(IndexUpdate *update, int64_t id) {
    for (int i = DROP_SHOTS; i <= DROP_WORDS; i++) {
        sqlite3_bind_int64(update->statements[i], 1, id << SHOT_BITS);
        sqlite3_bind_int64(update->statements[i], 2, ((id + 1) << SHOT_BITS) - 1);
        if (!run(update, update->statements[i]))
            return false;
    }
    sqlite3_bind_int64(update->statements[DROP_FILE], 1, id);
    return run(update, update->statements[DROP_FILE]);
}

/* Forgets a file, unless another process has just given it this stamp, which sets `current`. */
static bool drop_if_outdated(IndexUpdate *update, const char *name, const char *stamp, bool *current) {
    sqlite3_stmt *row = update->statements[FIND_FILE];
    bind_text(row, 1, name);
    const int status = sqlite3_step(row);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return ss_index_fail(update->index, update->error);
    const int64_t id = status == SQLITE_ROW ? sqlite3_column_int(row, 0) : 0;
    *current = id > 0 && g_strcmp0((const char *)sqlite3_column_text(row, 1), stamp) == 0;
    sqlite3_reset(row);
    if (id <= 0 || *current)
        return true;
    return drop_file(update, id);
}

static bool add_shot_row(IndexUpdate *update, int64_t id, const Hit *hit) {
    sqlite3_stmt *row = update->statements[ADD_SHOT];
    sqlite3_bind_int64(row, 1 + COLUMN_ID, id);
    sqlite3_bind_int64(row, 1 + COLUMN_START_FRAME, hit->start_frame);
    sqlite3_bind_int64(row, 1 + COLUMN_END_FRAME, hit->end_frame);
    sqlite3_bind_double(row, 1 + COLUMN_START_TIME, hit->start_time);
    sqlite3_bind_double(row, 1 + COLUMN_END_TIME, hit->end_time);
    bind_text(row, 1 + COLUMN_START_TIMECODE, hit->start_timecode.text);
    bind_text(row, 1 + COLUMN_END_TIMECODE, hit->end_timecode.text);
    for (int i = 0; i < WORDS_FIELDS; i++)
        bind_text(row, 1 + COLUMN_WORDS + i, hit->words[i]);
    return run(update, row);
}

static bool add_shot(IndexUpdate *update, int64_t id, const shotseg_result *result, const EditClock *clock,
                     size_t shot) {
    g_auto(ShotWords) words = ss_shot_words(result, shot);
    const Hit hit = ss_hit_of(result, clock, shot, &words);
    if (!add_shot_row(update, id, &hit))
        return false;
    sqlite3_stmt *timecodes = update->statements[ADD_TIMECODES];
    sqlite3_bind_int64(timecodes, 1, id);
    sqlite3_bind_int64(timecodes, 2, ss_timecode_order(ss_timecode_at(clock, result->shots.items[shot].start).text));
    sqlite3_bind_int64(timecodes, 3, ss_timecode_order(ss_timecode_at(clock, result->shots.items[shot].end).text));
    if (!run(update, timecodes))
        return false;
    g_autofree char *terms = ss_shot_terms(&words);
    if (g_str_equal(terms, " "))
        return true;
    sqlite3_bind_int64(update->statements[ADD_WORDS], 1, id);
    bind_text(update->statements[ADD_WORDS], 2, terms);
    return run(update, update->statements[ADD_WORDS]);
}

/* `result` is NULL for JSON that is none. */
static bool add_file(IndexUpdate *update, const ResultFile *file, const shotseg_result *result) {
    sqlite3_stmt *row = update->statements[ADD_FILE];
    bind_text(row, 1, file->name);
    bind_text(row, 2, file->stamp.text);
    sqlite3_bind_int(row, 3, result != NULL);
    sqlite3_bind_int(row, 4, result && ss_has_corrections(result));
    bind_text(row, 5, result ? result->video.path : NULL);
    bind_text(row, 6, result ? result->run.working_folder : NULL);
    bind_text(row, 7, result ? result->video.fingerprint : NULL);
    if (!run(update, row))
        return false;
    if (!result)
        return true;
    const int64_t first_id = sqlite3_last_insert_rowid(update->index->database) << SHOT_BITS;
    EditClock clock;
    ss_edit_clock(&clock, &result->video, NULL, NULL);
    FOR_EACH_SHOT(i, result)
        if (!add_shot(update, first_id + (int64_t)i, result, &clock, i))
            return false;
    update->uncommitted += result->shots.count;
    return true;
}

/* Whether a further change would give the file another stamp. That is not so within the step of time in which it was
 * last changed, and a fine step is waited for. */
static bool stamp_is_reliable(const ResultFile *file) {
    struct stat status;
    if (stat(file->path, &status) != 0 || strcmp(ss_file_stamp(&status).text, file->stamp.text) != 0)
        return false;
    const int64_t age = g_get_real_time() - (status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000);
    if (!status.st_ctim.tv_nsec)
        return llabs(age) > COARSE_STEP_US;
    if (llabs(age) < FINE_STEP_US)
        g_usleep(FINE_STEP_US);
    return true;
}

/* A result that cannot be read stays out of the index, so that each search tries it again and reports it. */
static bool renew_file(IndexUpdate *update, const ResultFile *file) {
    bool current = false;
    if (!drop_if_outdated(update, file->name, file->stamp.text, &current))
        return false;
    if (current || !stamp_is_reliable(file))
        return true;
    AUTO_RESULT *result = ss_result_load(file->path, NULL);
    if (!result && ss_claims_to_be_result(file->path))
        return true;
    if (!add_file(update, file, result))
        return false;
    if (update->uncommitted < SHOTS_IN_A_TRANSACTION)
        return true;
    update->uncommitted = 0;
    return ss_index_execute(update->index, "COMMIT; BEGIN IMMEDIATE", update->error);
}

static bool apply(IndexUpdate *update, const GPtrArray *changed, GHashTable *gone, const Progress *watch) {
    if (!ss_index_execute(update->index, "COMMIT; BEGIN IMMEDIATE", update->error))
        return false;
    for (int i = 0; i < STATEMENTS; i++) {
        update->statements[i] = ss_index_prepare(update->index, TEXTS[i], update->error);
        if (!update->statements[i])
            return false;
    }
    GHashTableIter names;
    g_hash_table_iter_init(&names, gone);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (!drop_if_outdated(update, name, "", &(bool){false}))
            return false;
    for (guint i = 0; i < changed->len; i++) {
        if (!ss_progress(watch, i, changed->len, update->error))
            return false;
        if (!renew_file(update, changed->pdata[i]))
            return false;
    }
    return ss_index_execute(update->index, "COMMIT", update->error);
}

/* The set of the names that the index has and the folder lacks. */
static GHashTable *names_gone(const SearchIndex *index, const GArray *files) {
    GHashTable *gone = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter names;
    g_hash_table_iter_init(&names, index->files);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        g_hash_table_add(gone, name);
    for (guint i = 0; i < files->len; i++)
        g_hash_table_remove(gone, g_array_index(files, ResultFile, i).name);
    return gone;
}

bool ss_index_update(SearchIndex *index, const GArray *files, const Progress *watch, shotseg_error *error) {
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (!ss_indexed_file(index, &g_array_index(files, ResultFile, i)))
            g_ptr_array_add(changed, &g_array_index(files, ResultFile, i));
    if (!changed->len && g_hash_table_size(index->files) == files->len)
        return true;
    g_autoptr(GHashTable) gone = names_gone(index, files);
    IndexUpdate update = {index, .error = error};
    const bool applied = apply(&update, changed, gone, watch);
    for (int i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(update.statements[i]);
    if (applied)
        return ss_index_begin_reading(index, error);
    sqlite3_exec(index->database, "ROLLBACK", NULL, NULL, NULL);
    ss_index_begin_reading(index, NULL);
    return false;
}
