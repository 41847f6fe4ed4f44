/* Users' text, such as file names, made to stay text wherever it is written. Strings are released with g_free(). */
#pragma once

#include <stdio.h>

/* Valid UTF-8 on one line: other bytes and control characters become U+FFFD. NULL gives "". */
char *ss_printable(const char *bytes);

/* The same, escaped for the text or a quoted attribute of HTML and XML. */
char *ss_markup(const char *bytes);

/* A path that is not UTF-8, percent-encoded; NULL for any other. */
char *ss_escaped_path(const char *path);

/* One CSV cell without a separator. Text that a spreadsheet would run as a formula gets an apostrophe in front, and a
 * byte that is not UTF-8 is written as %XX. */
void ss_write_csv_cell(FILE *stream, const char *bytes);

/* The text of a cell that was read back, without that apostrophe. It points into the cell, which may be NULL. */
const char *ss_csv_cell_text(const char *cell);

/* A path as a relative URL, safe in an attribute. */
char *ss_url_of_path(const char *path);

/* A path as an absolute file:// URL. */
char *ss_file_url(const char *path);

/* The way from a folder to a file. Neither need exist. */
char *ss_relative_path(const char *folder, const char *path);

/* A file's name without its folder and extension, in the bytes that it has; "video" for what has none. */
char *ss_stem(const char *path);

/* Text as part of a new file's name that any system can hold: valid UTF-8, short, without what Windows forbids. */
char *ss_portable_name(const char *text);
/* The same for a path's stem. */
char *ss_portable_stem(const char *path);

/* The width to which numbers up to `largest` are padded in names. */
int ss_digits(size_t largest, int least);

/* Bytes as an editor or a spreadsheet saved them, as valid UTF-8 without a byte-order mark. */
char *ss_decode_text(const char *bytes, size_t size);
