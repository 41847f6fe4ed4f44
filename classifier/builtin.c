#include "classifier/model.h"

#define EMBED(name)                                                                                           \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" MODELS "/" #name ".model\"\n" #name "_end:\n" \
            ".popsection");                                                                                   \
    extern const uint8_t name##_start[] __attribute__((visibility("hidden"))),                                \
        name##_end[] __attribute__((visibility("hidden")))

EMBED(default);
EMBED(paper);

const uint8_t *ss_builtin_model(shotseg_profile profile, size_t *size) {
    const bool paper = profile == SHOTSEG_PROFILE_PAPER;
    const uint8_t *start = paper ? paper_start : default_start, *end = paper ? paper_end : default_end;
    *size = (uintptr_t)end - (uintptr_t)start;
    return start;
}
