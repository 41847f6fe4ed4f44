#include "base/error.h"
#include "tools/search/index_internal.h"

static const char WITH_WORDS[] = "SELECT rowid FROM words WHERE words MATCH ?1 ORDER BY 1";

/* A shot that passes midnight ends before it starts. */
static const char WITH_TIMECODE[] =
    "SELECT id FROM timecodes WHERE iif(after_last < first, ?2 >= first OR ?2 < after_last,"
    " ?2 >= first AND ?2 < after_last) UNION SELECT rowid FROM words WHERE words MATCH ?1 ORDER BY 1";

static int64_t id_at(const GArray *ids, guint place) {
    return g_array_index(ids, int64_t, place);
}

/* Keeps those of the shots so far that a statement finds too. `phrases` is a query of FTS5. */
static bool narrow(SearchIndex *index, const char *statement, const char *phrases, long timecode,
                   shotseg_error *error) {
    g_autoptr(sqlite3_stmt) rows = ss_index_prepare(index, statement, error);
    if (!rows)
        return false;
    sqlite3_bind_text(rows, 1, phrases, -1, SQLITE_STATIC);
    if (timecode >= 0)
        sqlite3_bind_int64(rows, 2, timecode);
    g_autoptr(GArray) before = index->found;
    index->found = g_array_new(FALSE, FALSE, sizeof(int64_t));
    guint place = 0;
    int status = sqlite3_step(rows);
    for (; status == SQLITE_ROW; status = sqlite3_step(rows)) {
        const int64_t id = sqlite3_column_int64(rows, 0);
        while (before && place < before->len && id_at(before, place) < id)
            place++;
        if (!before || (place < before->len && id_at(before, place) == id))
            g_array_append_val(index->found, id);
    }
    if (status != SQLITE_DONE)
        return ss_index_fail(index, error);
    return true;
}

/* Between quotes FTS5 takes everything as text, and terms hold no quote. */
bool ss_index_query(SearchIndex *index, const GArray *query, shotseg_error *error) {
    g_clear_pointer(&index->found, g_array_unref);
    g_autoptr(GString) phrases = g_string_new(NULL);
    for (guint i = 0; i < query->len; i++) {
        const QueryPart *part = &g_array_index(query, QueryPart, i);
        g_autofree char *phrase = g_strdup_printf("\"%s\" ", part->terms);
        if (part->timecode < 0)
            g_string_append(phrases, phrase);
        else if (!narrow(index, WITH_TIMECODE, phrase, part->timecode, error))
            return false;
    }
    if (!phrases->len)
        return true;
    return narrow(index, WITH_WORDS, phrases->str, -1, error);
}

/* The place among the found shots of the first whose file has this id, or a later one. */
static guint first_place(const SearchIndex *index, int64_t file_id) {
    guint low = 0;
    for (guint high = index->found ? index->found->len : 0; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (id_at(index->found, middle) >> SHOT_BITS >= file_id)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

size_t ss_index_hit_count(const SearchIndex *index, const IndexedFile *file) {
    return first_place(index, file->id + 1) - first_place(index, file->id);
}

static const char *text_in(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

bool ss_index_hit(SearchIndex *index, const IndexedFile *file, size_t number, Hit *hit, shotseg_error *error) {
    if (!index->shot_row)
        index->shot_row = ss_index_prepare(index, "SELECT * FROM shots WHERE id = ?", error);
    sqlite3_stmt *row = index->shot_row;
    if (!row)
        return false;
    const int64_t id = id_at(index->found, first_place(index, file->id) + (guint)number);
    sqlite3_reset(row);
    sqlite3_bind_int64(row, 1, id);
    const int status = sqlite3_step(row);
    index->damaged |= status == SQLITE_DONE; /* its tables disagree */
    if (status != SQLITE_ROW)
        return ss_index_fail(index, error);
    *hit = (Hit){.shot = (size_t)(id & ((1 << SHOT_BITS) - 1)),
                 .start_frame = sqlite3_column_int64(row, COLUMN_START_FRAME),
                 .end_frame = sqlite3_column_int64(row, COLUMN_END_FRAME),
                 .start_time = sqlite3_column_double(row, COLUMN_START_TIME),
                 .end_time = sqlite3_column_double(row, COLUMN_END_TIME)};
    g_strlcpy(hit->start_timecode.text, text_in(row, COLUMN_START_TIMECODE), sizeof hit->start_timecode.text);
    g_strlcpy(hit->end_timecode.text, text_in(row, COLUMN_END_TIMECODE), sizeof hit->end_timecode.text);
    for (int i = 0; i < WORDS_FIELDS; i++)
        hit->words[i] = text_in(row, COLUMN_WORDS + i);
    return true;
}
