#include "companions/kernels.h"

const Kernels *ss_cuda_companions(void) {
    return NULL;
}
