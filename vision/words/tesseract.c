#include "vision/words/tesseract.h"

#include "base/error.h"

#include <dlfcn.h>
#include <omp.h>
#include <tesseract/capi.h>

/* clang-format off */
#define EACH_FUNCTION(DO) \
    DO(TessBaseAPICreate) DO(TessBaseAPIDelete) DO(TessBaseAPISetVariable) DO(TessBaseAPIInit3) \
    DO(TessBaseAPIGetLoadedLanguagesAsVector) DO(TessDeleteTextArray) DO(TessBaseAPISetPageSegMode) \
    DO(TessBaseAPISetImage) DO(TessBaseAPIRecognize) DO(TessBaseAPIGetIterator) DO(TessResultIteratorGetUTF8Text) \
    DO(TessResultIteratorConfidence) DO(TessResultIteratorNext) DO(TessResultIteratorDelete) DO(TessDeleteText)
/* clang-format on */

#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): it is a declaration
#define PLACE(name) {#name, offsetof(LineReader, name)},

struct LineReader {
    TessBaseAPI *engine;
    EACH_FUNCTION(DECLARE)
};

/* The library stays loaded, as it has threads and static objects. */
static bool load_functions(LineReader *reader, shotseg_error *error) {
    static const struct {
        const char *name;
        size_t offset;
    } FUNCTIONS[] = {EACH_FUNCTION(PLACE)};
    void *library = dlopen(TESSERACT_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "--describe ocr needs Tesseract (Debian's tesseract-ocr): %s",
                       dlerror());
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        void *function = dlsym(library, FUNCTIONS[i].name);
        if (!function)
            return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s", dlerror());
        memcpy((char *)reader + FUNCTIONS[i].offset, &function, sizeof function);
    }
    return true;
}

/* Tesseract is content if it finds one of the languages. */
static bool load_languages(LineReader *reader, const char *language, shotseg_error *error) {
    reader->TessBaseAPISetVariable(reader->engine, "debug_file", "/dev/null");
    g_auto(GStrv) wanted = g_strsplit(language, "+", -1);
    const bool named = g_regex_match_simple("^[\\w/-]+(\\+[\\w/-]+)*$", language, G_REGEX_RAW, 0);
    if (!named)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--ocr-language takes names such as deu or eng+fra, not '%s'",
                       language);
    const bool started = reader->TessBaseAPIInit3(reader->engine, NULL, language) == 0;
    char **loaded = started ? reader->TessBaseAPIGetLoadedLanguagesAsVector(reader->engine) : NULL;
    char **missing = wanted;
    while (*missing && loaded && g_strv_contains((const char *const *)loaded, *missing))
        missing++;
    if (loaded)
        reader->TessDeleteTextArray(loaded);
    if (*missing)
        return ss_fail(error, SHOTSEG_ERROR_MODEL,
                       "Tesseract has no data for the language '%s'; install it (Debian's tesseract-ocr-%s), or name "
                       "its folder in TESSDATA_PREFIX",
                       *missing, *missing);
    return true;
}

static bool start(LineReader *reader, const char *language, shotseg_error *error) {
    if (!load_functions(reader, error))
        return false;
    reader->engine = reader->TessBaseAPICreate();
    if (!load_languages(reader, language, error))
        return false;
    reader->TessBaseAPISetPageSegMode(reader->engine, PSM_SINGLE_LINE);
    /* Lines are always black on white, so it need not try the negative of each that it cannot read. */
    reader->TessBaseAPISetVariable(reader->engine, "tessedit_do_invert", "0");
    reader->TessBaseAPISetVariable(reader->engine, "user_defined_dpi", "300");
    return true;
}

LineReader *ss_line_reader_open(const char *language, shotseg_error *error) {
    LineReader *reader = g_new0(LineReader, 1);
    if (start(reader, language, error))
        return reader;
    ss_line_reader_close(reader);
    return NULL;
}

void ss_line_reader_close(LineReader *reader) {
    if (reader && reader->engine)
        reader->TessBaseAPIDelete(reader->engine);
    g_free(reader);
}

/* Tesseract would start four OpenMP threads whatever --threads says. On one short line they only wait for each other.
 */
static bool recognise_on_this_thread(LineReader *reader) {
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    const int status = reader->TessBaseAPIRecognize(reader->engine, NULL);
    omp_set_max_active_levels(levels);
    return status == 0;
}

void ss_read_line(LineReader *reader, const Bitmap *line,
                  void (*on_word)(void *user, const char *word, double confidence), void *user) {
    reader->TessBaseAPISetImage(reader->engine, line->pixels, line->width, line->height, 1, line->width);
    if (!recognise_on_this_thread(reader))
        return;
    TessResultIterator *words = reader->TessBaseAPIGetIterator(reader->engine);
    if (!words)
        return;
    do {
        char *word = reader->TessResultIteratorGetUTF8Text(words, RIL_WORD);
        if (word)
            on_word(user, word, reader->TessResultIteratorConfidence(words, RIL_WORD));
        reader->TessDeleteText(word);
    } while (reader->TessResultIteratorNext(words, RIL_WORD));
    reader->TessResultIteratorDelete(words);
}
