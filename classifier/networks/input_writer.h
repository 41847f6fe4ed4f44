/* Puts down a frame's network inputs one after the other, and can note what kind each is. */
#pragma once

#include "classifier/networks/inputs.h"
#include "compute/arithmetic.h"

/* Logarithms are taken at the end, all at once. */
typedef struct {
    float *values;
    int logged[INPUT_COUNT];
    int count;
    InputKind *kinds, kind; /* `kinds` may be NULL */
} InputWriter;

SS_SHARED void ss_put_as(InputWriter *out, float value, bool logged, float sign, float offset) {
    if (out->kinds)
        out->kinds[out->count] = (InputKind){out->kind.group, sign, offset, out->kind.behind};
    out->logged[out->count] = logged;
    out->values[out->count++] = value;
}

SS_SHARED void ss_put(InputWriter *out, float value) {
    ss_put_as(out, value, false, 1, 0);
}

/* On a log scale, a jump looks the same in a calm shot as in a busy one. Below `floor` lies noise. */
SS_SHARED void ss_put_log(InputWriter *out, float value, float floor) {
    ss_put_as(out, SS_MAX(value, 0) * (1 / floor), true, 1, 0);
}

SS_SHARED void ss_put_change(InputWriter *out, float value, float floor) {
    ss_put_as(out, value * (1 / floor), true, -1, 0);
}
