#include "tools/batch/queue.h"

#include "base/error.h"
#include "base/output/staging.h"

#include <errno.h>
#include <glib.h>

static bool failed(shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot keep the list of files: %s", g_get_tmp_dir(),
                   strerror(errno));
}

bool ss_queue_add(Queue *queue, const SourceFile *source, shotseg_error *error) {
    if (!queue->file)
        queue->file = fdopen(ss_nameless_file(), "w+");
    if (!queue->file)
        return failed(error);
    fwrite(source, offsetof(SourceFile, path), 1, queue->file);
    fprintf(queue->file, "%s%c%s%c%s%c", source->path, 0, source->given, 0, source->name, 0);
    queue->count++;
    if (ferror(queue->file))
        return failed(error);
    return true;
}

static bool read_text(FILE *file, char text[PATH_MAX]) {
    for (int i = 0; i < PATH_MAX; i++) {
        const int byte = getc_unlocked(file);
        if (byte == EOF)
            return false;
        text[i] = (char)byte;
        if (byte == '\0')
            return true;
    }
    return false;
}

static bool read_source(FILE *file, SourceFile *source) {
    if (fread(source, offsetof(SourceFile, path), 1, file) != 1)
        return false;
    if (!read_text(file, source->path))
        return false;
    if (!read_text(file, source->given))
        return false;
    return read_text(file, source->name);
}

bool ss_queue_take(Queue *queue, SourceFile *source, shotseg_error *error) {
    if (!queue->reading) {
        if (fseek(queue->file, 0, SEEK_SET) != 0)
            return failed(error);
        queue->reading = true;
    }
    queue->count--;
    if (!read_source(queue->file, source))
        return failed(error);
    return true;
}

void ss_queue_close(Queue *queue) {
    g_clear_pointer(&queue->file, fclose);
}
