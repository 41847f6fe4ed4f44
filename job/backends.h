/* The backends that can measure a video's frames, by their number in shotseg.h. */
#pragma once

#include "base/team.h"
#include "job/context.h"

typedef struct {
    const Backend *backend;
    void *state;
    bool borrowed; /* the state is the context's, and outlasts the video */
} OpenBackend;

/* `which` is not SHOTSEG_BACKEND_AUTO. A backend on the CPU uses so many threads, or the team's if that is not NULL. */
bool ss_backend_open(OpenBackend *opened, shotseg_context *context, shotseg_backend which, int threads, Team *team,
                     shotseg_error *error);

/* Safe on a zeroed one. */
void ss_backend_close(OpenBackend *opened);
