#include "result/load.h"

#include "base/error.h"
#include "base/text.h"
#include "result/saved/readers.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

typedef SS_LIST(char) Text;

static bool check_size(size_t size, size_t limit, shotseg_error *error) {
    if (size > limit)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "past the limit of %zu MiB for a result", limit >> 20);
    return true;
}

/* The first character that is no space; 0 if there is none. */
static char first_sign(const char *text, size_t size) {
    size_t at = 0;
    while (at < size && g_ascii_isspace(text[at]))
        at++;
    return at < size ? text[at] : 0;
}

static bool parse(shotseg_result *result, const char *bytes, size_t size, shotseg_error *error) {
    const bool plain_json = first_sign(bytes, size) == '{' && g_utf8_validate_len(bytes, size, NULL);
    if (!check_size(size, plain_json ? MAX_RESULT_BYTES : MAX_LIST_BYTES, error))
        return false;
    /* What shotseg wrote may be large, and is read where it lies. */
    g_autofree char *decoded = plain_json ? NULL : ss_decode_text(bytes, size);
    const char *text = decoded ? decoded : bytes;
    const size_t length = decoded ? strlen(decoded) : size;
    const char first = first_sign(text, length);
    if (first == '{') {
        result->origin.digest = ss_bytes_digest(bytes, size);
        return ss_read_json_result(result, text, length, error);
    }
    if (!first)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the file is empty");
    if (g_str_has_prefix(text, "PK\3\4"))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "is a workbook or an archive; save the sheet as CSV");
    return ss_read_scene_list(result, text, error);
}

shotseg_result *ss_result_parse(const void *bytes, size_t size, const char *path, shotseg_error *error) {
    shotseg_result *result = ss_result_new();
    if (!result || !ss_result_set_text(result, &result->origin.path, path)) {
        ss_out_of_memory(error);
    } else if (parse(result, bytes, size, error)) {
        result->origin.video_unchecked = path != NULL;
        return result;
    }
    shotseg_result_free(result);
    return NULL;
}

static bool read_stream(FILE *stream, Text *text, shotseg_error *error) {
    enum { BLOCK = 1 << 16 };
    struct stat status = {0};
    fstat(fileno(stream), &status);
    while (!feof(stream)) {
        if (!ss_reserve(&text->items, &text->capacity, text->count + BLOCK, 1))
            return ss_out_of_memory(error);
        text->count += fread(text->items + text->count, 1, BLOCK, stream);
        if (ferror(stream))
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
        const bool json = first_sign(text->items, SS_MIN(text->count, BLOCK)) == '{';
        if (!check_size(SS_MAX(text->count, (size_t)status.st_size), json ? MAX_RESULT_BYTES : MAX_LIST_BYTES, error))
            return false;
    }
    return true;
}

static bool read_file(const char *path, Text *text, shotseg_error *error) {
    if (strcmp(path, "-") == 0)
        return read_stream(stdin, text, error);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    const bool read = read_stream(stream, text, error);
    fclose(stream);
    return read;
}

shotseg_result *ss_result_load(const char *path, shotseg_error *error) {
    Text text = {0};
    shotseg_result *result = NULL;
    if (read_file(path, &text, error))
        result = ss_result_parse(text.items, text.count, path, error);
    free(text.items);
    if (!result)
        ss_name_file(error, strcmp(path, "-") == 0 ? "standard input" : path);
    return result;
}

bool ss_claims_to_be_result(const char *path) {
    char start[256] = {0};
    FILE *file = fopen(path, "re");
    if (!file)
        return true;
    const size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return size > 0 && strstr(start, "\"shotseg/");
}
