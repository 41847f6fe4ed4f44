#include "vision/edges/gabor.h"

#include <pthread.h>

static double gabor(int tap, double angle) {
    const int x = gabor_tap_x(tap), y = gabor_tap_y(tap);
    const double u = x * cos(angle) + y * sin(angle), v = y * cos(angle) - x * sin(angle);
    return exp(-(pow(u / GABOR_ALONG, 2) + pow(v / GABOR_ACROSS, 2)) / 2) * sin(M_PI * u / GABOR_HALF_WAVE);
}

static double pair_angle(int pair) {
    return pair * M_PI / (2 * GABOR_PAIRS);
}

/* What a tap adds, over the whole bank, to the component of the response in `direction`. */
static double summed_tap(int tap, double direction) {
    double sum = 0;
    for (int kernel = 0; kernel < 2 * GABOR_PAIRS; kernel++)
        sum += gabor(tap, pair_angle(kernel)) * cos(pair_angle(kernel) - direction);
    return sum;
}

static double ramp_response(void) {
    double response = 0;
    for (int tap = 0; tap < GABOR_TAPS; tap++)
        response += 2 * gabor_tap_x(tap) * summed_tap(tap, 0);
    return response;
}

void ss_gabor_bank(GaborPair bank[GABOR_PAIRS]) {
    const double scale = 1 / ramp_response();
    for (int i = 0; i < GABOR_PAIRS; i++) {
        bank[i].cosine = (float)cos(pair_angle(i));
        bank[i].sine = (float)sin(pair_angle(i));
        for (int tap = 0; tap < GABOR_TAPS; tap++) {
            bank[i].along[tap] = (float)(scale * gabor(tap, pair_angle(i)));
            bank[i].across[tap] = (float)(scale * gabor(tap, pair_angle(i) + M_PI_2));
        }
    }
}

static GaborPair folded = {.cosine = 1};

/* Rounding hides the last bits, in which C libraries differ. */
static void fold(void) {
    const double scale = 0x1p20 / ramp_response();
    for (int tap = 0; tap < GABOR_TAPS; tap++) {
        folded.along[tap] = (float)(round(scale * summed_tap(tap, 0)) * 0x1p-20);
        folded.across[tap] = (float)(round(scale * summed_tap(tap, M_PI_2)) * 0x1p-20);
    }
}

const GaborPair *ss_gabor_folded(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fold);
    return &folded;
}
