#pragma once

#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Whether this is the process's first thread. glibc 2.28, for which the wheel is built, has no gettid(). */
static inline bool ss_on_main_thread(void) {
    return syscall(SYS_gettid) == getpid();
}
