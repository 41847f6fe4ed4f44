/* Closing the window without keeping its changes. */
#include "app/status.h"
#include "app/viewer/viewer.h"
#include "base/error.h"
#include "base/output/file.h"

#include <errno.h>
#include <unistd.h>

void discard_remember_file(Viewer *viewer) {
    char *bytes;
    size_t size;
    if (g_file_get_contents(viewer->save_path, &bytes, &size, NULL))
        viewer->file_at_opening = g_bytes_new_take(bytes, size);
}

void discard_ask(Viewer *viewer) {
    viewer_play(viewer, 0);
    viewer->asking_to_discard = true;
}

static bool write_bytes(const char *path, GBytes *bytes, shotseg_error *error) {
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), file.stream);
    return ss_file_commit(&file, error);
}

/* Only this window's own last save is undone. What another program has written there since then stays. */
static bool restore_file(const Viewer *viewer, shotseg_error *error) {
    if (!viewer->saved)
        return true;
    g_autofree char *path = realpath(viewer->save_path, NULL);
    if (!path || strcmp(ss_file_digest(path).hex, viewer->last_saved.hex) != 0)
        return true;
    if (viewer->file_at_opening)
        return write_bytes(path, viewer->file_at_opening, error);
    if (unlink(path) != 0)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: %s", path, g_strerror(errno));
    return true;
}

void discard_and_close(Viewer *viewer) {
    shotseg_error error;
    if (!restore_file(viewer, &error)) {
        viewer_say(viewer, true, "Not discarded: %s", error.message);
        return;
    }
    app_say("closed without saving");
    viewer->saved = false;
    viewer->unsaved = false;
    viewer->closing = true;
}
