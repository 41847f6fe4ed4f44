/* Leaving the calling thread as a public call found it. */
#pragma once

#include "base/c_locale.h"

/* Starts each public call that may print or parse numbers, or use a GPU. Until the end of the enclosing block the
 * thread is in the "C" locale. Then it gets back its own, and the CUDA device that it had. */
#define PUBLIC_CALL \
    USE_C_LOCALE;   \
    __attribute__((cleanup(ss_leave_call), unused)) int outer_calls = ss_enter_call()

int ss_enter_call(void);
void ss_leave_call(const int *outer_calls);
