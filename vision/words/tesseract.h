/* Reading a line of text with Tesseract.
 *
 * Its library brings dozens of others, which would slow the start of every command. So it is not linked, but loaded
 * when it is first asked for. */
#pragma once

#include "decode/picture/display.h"

#include <glib.h>

typedef struct LineReader LineReader;

/* `language` is one of Tesseract's names, or several with + between them. NULL on failure. */
LineReader *ss_line_reader_open(const char *language, shotseg_error *error);
/* Safe on NULL. */
void ss_line_reader_close(LineReader *reader);

/* Calls back with each word of a gray picture of one line, and Tesseract's confidence in it, from 0 to 100. */
void ss_read_line(LineReader *reader, const Bitmap *line,
                  void (*on_word)(void *user, const char *word, double confidence), void *user);
