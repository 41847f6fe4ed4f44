/* libFuzzer's way in. $FUZZ_TARGET names the target. */
#include "tests/fuzz/targets.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const FuzzTarget *target = FUZZ_TARGETS;
    while (g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0 && target->name)
        target++;
    if (!target->name)
        g_error("FUZZ_TARGET names no target");
    target->run(bytes, size);
    return 0;
}
