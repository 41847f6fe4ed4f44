/* Included by every test program. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { TEST_SKIPPED = 77 };

/* cmocka's assertions leave by longjmp, which the static analyser cannot see; this one it can. */
#define require(condition)              \
    do {                                \
        if (!(condition)) {             \
            fail_msg("%s", #condition); \
            __builtin_trap();           \
        }                               \
    } while (0)

/* Fails the test unless the command succeeds. */
void shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
