#include "job/public_call.h"

#include "compute/gpu.h"

static _Thread_local int depth; /* public calls call each other */

int ss_enter_call(void) {
    return depth++;
}

void ss_leave_call(const int *outer_calls) {
    depth = *outer_calls;
    if (depth == 0)
        ss_gpu_restore_thread();
}
