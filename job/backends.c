#include "job/backends.h"

static const struct {
    const Backend *backend;
    /* Of one that is slow to start: the state that the context keeps for it. Others are opened for each video. */
    void *(*kept_state)(shotseg_context *context, shotseg_error *error);
} BACKENDS[] = {
    [SHOTSEG_BACKEND_CUDA] = {&CUDA_BACKEND, ss_context_cuda},
    [SHOTSEG_BACKEND_OMP] = {&OMP_BACKEND},
};

bool ss_backend_open(OpenBackend *opened, shotseg_context *context, shotseg_backend which, int threads, Team *team,
                     shotseg_error *error) {
    *opened = (OpenBackend){BACKENDS[which].backend, .borrowed = BACKENDS[which].kept_state != NULL};
    const BackendSettings settings = {context->profile, threads, .edges = context->edges, .team = team};
    if (opened->borrowed)
        opened->state = BACKENDS[which].kept_state(context, error);
    else
        opened->state = opened->backend->open(&settings, error);
    return opened->state;
}

void ss_backend_close(OpenBackend *opened) {
    if (opened->state && !opened->borrowed)
        opened->backend->close(opened->state);
    *opened = (OpenBackend){0};
}
