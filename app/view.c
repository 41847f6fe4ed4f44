/* The viewer is a program of its own, so that a server needs no SDL2. */
#include "app/commands.h"
#include "app/status.h"

#include <glib.h>
#include <unistd.h>

int view_command(int argc, char **argv) {
    (void)argc;
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : program_invocation_name);
    g_autofree char *viewer = g_build_filename(folder, "shotseg-view", NULL);
    execv(viewer, argv);
    app_say("%s: %s; the viewer is built only where SDL2 is installed", viewer, strerror(errno));
    return STATUS_FAILED;
}
