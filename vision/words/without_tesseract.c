#include "base/missing.h"
#include "vision/words/tesseract.h"

LineReader *ss_line_reader_open(const char *language, shotseg_error *error) {
    (void)language;
    ss_missing_library(error, SHOTSEG_ERROR_ARGUMENT, "--describe ocr", "Tesseract");
    return NULL;
}

void ss_line_reader_close(LineReader *reader) {
    (void)reader;
}

void ss_read_line(LineReader *reader, const Bitmap *line,
                  void (*on_word)(void *user, const char *word, double confidence), void *user) {
    (void)reader;
    (void)line;
    (void)on_word;
    (void)user;
}
