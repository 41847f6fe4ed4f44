#include "tools/batch/list.h"

#include "base/error.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

/* Longer than any path, so that the first NUL of a NUL-separated list lies within it. */
enum { WINDOW = 2 * PATH_MAX };

typedef struct {
    FILE *stream;
    char bytes[WINDOW + 1];
    size_t start, end;
} Window;

static void refill(Window *window) {
    if (window->end - window->start > PATH_MAX)
        return;
    memmove(window->bytes, window->bytes + window->start, window->end - window->start);
    window->end -= window->start;
    window->start = 0;
    window->end += fread(window->bytes + window->end, 1, WINDOW - window->end, window->stream);
    window->bytes[window->end] = '\0';
}

/* Removes the quotes that spreadsheets and file managers put around a path, and the spaces that editors leave. A line
 * that already names an existing file is left alone. */
static char *unquote(const char *line) {
    char *path = g_strdup(line);
    if (access(path, F_OK) == 0)
        return path;
    const size_t length = strlen(g_strstrip(path));
    if (length < 2 || path[0] != '"' || path[length - 1] != '"')
        return path;
    path[length - 1] = '\0';
    g_auto(GStrv) parts = g_strsplit(path + 1, "\"\"", -1);
    g_free(path);
    return g_strjoinv("\"", parts);
}

bool ss_list_read(FILE *stream, const char *name, PathVisitor visit, void *user, shotseg_error *error) {
    Window window = {stream};
    refill(&window);
    if (g_str_has_prefix(window.bytes, "\xff\xfe") || g_str_has_prefix(window.bytes, "\xfe\xff"))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: the list is in UTF-16; save it as UTF-8", name);
    if (g_str_has_prefix(window.bytes, "\xef\xbb\xbf"))
        window.start = 3;
    const bool lines = strlen(window.bytes) == window.end;
    for (; window.start < window.end; refill(&window)) {
        char *entry = window.bytes + window.start;
        const size_t length = strcspn(entry, lines ? "\r\n" : "");
        if (length >= PATH_MAX)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: not a list of paths: an entry is longer than %d bytes",
                           name, PATH_MAX - 1);
        entry[length] = '\0';
        window.start = MIN(window.start + length + 1, window.end);
        g_autofree char *path = lines ? unquote(entry) : g_strdup(entry);
        if (!*path)
            continue;
        if (!visit(user, path, error))
            return false;
    }
    if (ferror(stream))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: %s", name, strerror(errno));
    return true;
}
