/* Columns of a CSV file that may have been through a spreadsheet. */
#pragma once

#include "shotseg.h"

#include <glib.h>

enum { MAX_SHEET_COLUMNS = 12 };

typedef struct {
    const char *name; /* a heading matches whatever its case and punctuation */
    bool verbatim;    /* its cells are a person's text; others are trimmed and normalised, to be read as numbers */
} SheetColumn;

typedef struct {
    size_t number;                  /* from 1, as a spreadsheet shows it */
    char *cells[MAX_SHEET_COLUMNS]; /* of the wanted columns; NULL where empty */
} SheetRow;

typedef struct {
    char *headings[MAX_SHEET_COLUMNS]; /* of the wanted columns, as the file spells them; NULL where it has none */
    GArray *rows;                      /* the SheetRows below them, but for empty ones */
} Sheet;

/* Reads from the first row that names the first `required` columns, whatever the separator and the columns' order.
 * False if no row does, and then there is nothing to free. */
bool ss_sheet_read(Sheet *sheet, const char *text, const SheetColumn *columns, size_t count, size_t required);
void ss_sheet_free(Sheet *sheet);

/* 1251, 1,251, 1.251, 1 251, 1251.0 or 1.251E+03. Three digits after a mark are thousands unless `three_decimals`. */
bool ss_sheet_whole(const char *cell, bool three_decimals, double *value);

/* The last point or comma is the decimal mark. `decimals` is how many places are shown. */
bool ss_sheet_decimal(const char *cell, double *value, int *decimals);
