/* Each parser of ours as a function of bytes, which aborts if what the parser accepts breaks its promises. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; /* also that of its folder in corpus/ */
    void (*run)(const uint8_t *bytes, size_t size);
} FuzzTarget;

/* Ends with a NULL name. */
extern const FuzzTarget FUZZ_TARGETS[];
