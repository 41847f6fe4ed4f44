#include "result/saved/csv_columns.h"

#include "base/list.h"

#include <csv.h>
#include <math.h>

enum { LONGEST_CELL = 200 }; /* no heading or number is longer */

typedef struct {
    const SheetColumn *columns;
    size_t count, required;
    size_t places[MAX_SHEET_COLUMNS]; /* of each name, from 1 */
    size_t column, rows_ended;
    bool after_return;
    SheetRow row;
    Sheet *sheet; /* it has rows once the headings are found */
} Scan;

static bool is_heading(const char *cell, const char *name) {
    for (;; cell++, name++) {
        while (*cell && !g_ascii_isalnum(*cell))
            cell++;
        while (*name && !g_ascii_isalnum(*name))
            name++;
        if (!*cell || g_ascii_tolower(*cell) != g_ascii_tolower(*name))
            return !*cell && !*name;
    }
}

static char *normalised(const char *bytes, size_t length) {
    char *valid = g_utf8_make_valid(bytes, (gssize)SS_MIN(length, LONGEST_CELL));
    if (g_str_is_ascii(valid))
        return g_strstrip(valid);
    char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    g_free(valid);
    return g_strstrip(plain);
}

static void take_heading(Scan *scan, const char *bytes, size_t length) {
    g_autofree char *cell = normalised(bytes, length);
    for (size_t i = 0; i < scan->count; i++)
        if (!scan->places[i] && is_heading(cell, scan->columns[i].name)) {
            scan->places[i] = scan->column;
            scan->row.cells[i] = g_strdup(cell);
        }
}

static void take_value(Scan *scan, const char *bytes, size_t length) {
    for (size_t i = 0; i < scan->count; i++) {
        if (scan->places[i] != scan->column)
            continue;
        g_autofree char *cell = scan->columns[i].verbatim ? g_strndup(bytes, length) : normalised(bytes, length);
        if (*cell)
            scan->row.cells[i] = g_steal_pointer(&cell);
    }
}

static void take_cell(void *bytes, size_t length, void *user) {
    Scan *scan = user;
    scan->column++;
    if (!length)
        return;
    if (scan->sheet->rows)
        take_value(scan, bytes, length);
    else
        take_heading(scan, bytes, length);
}

static void clear_row(void *row) {
    for (size_t i = 0; i < MAX_SHEET_COLUMNS; i++)
        g_free(((SheetRow *)row)->cells[i]);
}

static void look_for_headings(Scan *scan) {
    for (size_t i = 0; i < scan->required; i++)
        if (!scan->places[i]) {
            memset(scan->places, 0, sizeof scan->places);
            clear_row(&scan->row);
            return;
        }
    memcpy(scan->sheet->headings, scan->row.cells, sizeof scan->row.cells);
    scan->sheet->rows = g_array_new(FALSE, FALSE, sizeof(SheetRow));
    g_array_set_clear_func(scan->sheet->rows, clear_row);
}

static void end_row(int terminator, void *user) {
    Scan *scan = user;
    const bool rest_of_crlf = !scan->column && terminator == '\n' && scan->after_return;
    scan->rows_ended += !rest_of_crlf;
    scan->after_return = terminator == '\r';
    scan->column = 0;
    bool filled = false;
    for (size_t i = 0; i < scan->count; i++)
        filled |= scan->row.cells[i] != NULL;
    scan->row.number = scan->rows_ended;
    if (!scan->sheet->rows)
        look_for_headings(scan);
    else if (filled)
        g_array_append_val(scan->sheet->rows, scan->row);
    scan->row = (SheetRow){0};
}

bool ss_sheet_read(Sheet *sheet, const char *text, const SheetColumn *columns, size_t count, size_t required) {
    *sheet = (Sheet){0};
    for (const char *separator = ",;\t|"; *separator && !sheet->rows; separator++) {
        Scan scan = {columns, count, required, .sheet = sheet};
        struct csv_parser parser;
        csv_init(&parser, CSV_REPALL_NL);
        csv_set_delim(&parser, (unsigned char)*separator);
        csv_set_blk_size(&parser, 1 << 20);
        csv_parse(&parser, text, strlen(text), take_cell, end_row, &scan);
        csv_fini(&parser, take_cell, end_row, &scan);
        csv_free(&parser);
    }
    return sheet->rows;
}

void ss_sheet_free(Sheet *sheet) {
    for (size_t i = 0; i < MAX_SHEET_COLUMNS; i++)
        g_free(sheet->headings[i]);
    g_array_unref(sheet->rows);
}

/* Reads digits with group marks among them; `mark` is the decimal mark or NULL. */
static bool read_number(const char *cell, const char *mark, double *value) {
    static const char GROUP_MARKS[] = " ,.'\u2019\ufffd"; /* the last is a hard space that was not saved as UTF-8 */
    char plain[LONGEST_CELL + 1], *end = plain;
    if (!g_ascii_isdigit(*cell) || strlen(cell) > LONGEST_CELL)
        return false;
    for (const char *c = cell; *c; c = g_utf8_next_char(c))
        if (c == mark)
            *end++ = '.';
        else if (strchr("0123456789eE+-", *c))
            *end++ = *c;
        else if (!g_utf8_strchr(GROUP_MARKS, -1, g_utf8_get_char(c)) || strspn(g_utf8_next_char(c), "0123456789") != 3)
            return false;
    *end = '\0';
    *value = g_ascii_strtod(plain, &end);
    return !*end && isfinite(*value);
}

static const char *last_mark(const char *cell) {
    const char *point = strrchr(cell, '.'), *comma = strrchr(cell, ',');
    return !point || (comma && comma > point) ? comma : point;
}

bool ss_sheet_whole(const char *cell, bool three_decimals, double *value) {
    const char *mark = last_mark(cell);
    const bool thousands = mark && !three_decimals && strlen(mark + 1) == 3 && !strpbrk(cell, "eE");
    if (!read_number(cell, thousands ? NULL : mark, value))
        return false;
    return *value == floor(*value);
}

bool ss_sheet_decimal(const char *cell, double *value, int *decimals) {
    const char *mark = last_mark(cell), *exponent = strpbrk(cell, "eE");
    const long shift = exponent ? strtol(exponent + 1, NULL, 10) : 0;
    *decimals = (mark ? (int)strspn(mark + 1, "0123456789") : 0) - (int)SS_CLAMP(shift, -99, 99);
    return read_number(cell, mark, value);
}
