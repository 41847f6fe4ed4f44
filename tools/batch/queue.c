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
    if (!queue->file && !(queue->file = fdopen(ss_nameless_file(), "w+")))
        return failed(error);
    fwrite(source, offsetof(SourceFile, path), 1, queue->file);
    fprintf(queue->file, "%s%c%s%c%s%c", source->path, 0, source->given, 0, source->name, 0);
    queue->count++;
    return !ferror(queue->file) || failed(error);
}

static bool read_text(FILE *file, char text[PATH_MAX]) {
    for (int i = 0, byte; i < PATH_MAX && (byte = getc_unlocked(file)) != EOF; i++)
        if (!(text[i] = (char)byte))
            return true;
    return false;
}

bool ss_queue_take(Queue *queue, SourceFile *source, shotseg_error *error) {
    FILE *file = queue->file;
    if (!queue->reading && fseek(file, 0, SEEK_SET) != 0)
        return failed(error);
    queue->reading = true;
    queue->count--;
    return (fread(source, offsetof(SourceFile, path), 1, file) == 1 && read_text(file, source->path) &&
            read_text(file, source->given) && read_text(file, source->name)) ||
           failed(error);
}

void ss_queue_close(Queue *queue) {
    g_clear_pointer(&queue->file, fclose);
}
