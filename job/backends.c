#include "job/backends.h"

typedef struct {
    const Backend *backend;
    /* Of one that is slow to start: the state that the context keeps for it. Others are opened for each video. */
    void *(*kept_state)(shotseg_context *context, shotseg_error *error);
} BackendRow;

static const BackendRow BACKENDS[] = {
    [SHOTSEG_BACKEND_CUDA] = {&CUDA_BACKEND, ss_context_cuda},
    [SHOTSEG_BACKEND_OMP] = {&OMP_BACKEND},
};

bool ss_backend_open(OpenBackend *opened, shotseg_context *context, shotseg_backend which, int threads, Team *team,
                     shotseg_error *error) {
    const BackendRow row = BACKENDS[which];
    *opened = (OpenBackend){row.backend, .borrowed = row.kept_state != NULL};
    const BackendSettings settings = {context->profile, threads, .edges = context->edges, .team = team};
    if (row.kept_state)
        opened->state = row.kept_state(context, error);
    else
        opened->state = opened->backend->open(&settings, error);
    return opened->state;
}

void ss_backend_close(OpenBackend *opened) {
    if (opened->state && !opened->borrowed)
        opened->backend->close(opened->state);
    *opened = (OpenBackend){0};
}
