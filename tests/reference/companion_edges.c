#include "tests/reference/companions.h"
#include "vision/edges/gabor.h"

#include <glib.h>

ReferencePlane reference_field(Extent size) {
    return (ReferencePlane){g_new0(double, area_of(size)), size};
}

double reference_at(ReferencePlane field, int x, int y) {
    return field.values[CLAMP(y, 0, field.size.height - 1) * field.size.width + CLAMP(x, 0, field.size.width - 1)];
}

double reference_gaussian(ReferencePlane in, int x, int y) {
    static const double binomial[5] = {1, 4, 6, 4, 1};
    double sum = 0;
    for (int i = 0; i < 25; i++)
        sum += binomial[i % 5] * binomial[i / 5] * reference_at(in, x + i % 5 - 2, y + i / 5 - 2);
    return sum / 256;
}

static int rising(const void *a, const void *b) {
    return (int)(*(const double *)a - *(const double *)b);
}

double reference_median(ReferencePlane in, int x, int y) {
    double window[9];
    for (int i = 0; i < 9; i++)
        window[i] = reference_at(in, x + i % 3 - 1, y + i / 3 - 1);
    qsort(window, 9, sizeof *window, rising);
    return window[4];
}

double reference_road(ReferencePlane in, int x, int y) {
    double differences[9];
    for (int i = 0; i < 9; i++)
        differences[i] = fabs(reference_at(in, x + i % 3 - 1, y + i / 3 - 1) - reference_at(in, x, y));
    qsort(differences, 9, sizeof *differences, rising);
    return differences[1] + differences[2] + differences[3] + differences[4]; /* the first is the pixel's own */
}

void reference_sobel(ReferencePlane in, int x, int y, double slope[2]) {
    slope[0] = slope[1] = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            slope[0] += dx * (2 - abs(dy)) * reference_at(in, x + dx, y + dy) / 8;
            slope[1] += dy * (2 - abs(dx)) * reference_at(in, x + dx, y + dy) / 8;
        }
}

void reference_sobel_laplacian(ReferencePlane in, int x, int y, double slope[2]) {
    const double xx = reference_at(in, x - 1, y) + reference_at(in, x + 1, y) - 2 * reference_at(in, x, y);
    const double yy = reference_at(in, x, y - 1) + reference_at(in, x, y + 1) - 2 * reference_at(in, x, y);
    reference_sobel(in, x, y, slope);
    if (fabs(xx + yy) * LAPLACIAN_SHARE > 2 * hypot(slope[0], slope[1])) {
        slope[0] = slope[1] = 0;
        slope[fabs(xx) <= fabs(yy)] = (xx + yy) * LAPLACIAN_SHARE;
    }
}

/* Every kernel of the bank on its own, each answer turned to its kernel's direction. */
void reference_gabor(ReferencePlane in, int x, int y, double slope[2]) {
    double ramp = 0;
    slope[0] = slope[1] = 0;
    for (int kernel = 0; kernel < 2 * GABOR_PAIRS; kernel++) {
        const double c = cos(kernel * M_PI / (2 * GABOR_PAIRS)), s = sin(kernel * M_PI / (2 * GABOR_PAIRS));
        for (int dy = -GABOR_RADIUS; dy <= GABOR_RADIUS; dy++)
            for (int dx = -GABOR_RADIUS; dx <= GABOR_RADIUS; dx++) {
                const double u = (dx * c + dy * s) / GABOR_ALONG, v = (dy * c - dx * s) / GABOR_ACROSS;
                const double tap = exp(-(u * u + v * v) / 2) * sin(M_PI * u * GABOR_ALONG / GABOR_HALF_WAVE);
                slope[0] += c * tap * reference_at(in, x + dx, y + dy);
                slope[1] += s * tap * reference_at(in, x + dx, y + dy);
                ramp += c * tap * dx;
            }
    }
    slope[0] /= ramp;
    slope[1] /= ramp;
}

int reference_peak(const ReferencePlane gradient[3], int x, int y, double weak, double strong, bool dual) {
    static const int steps[4][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}};
    const double gx = reference_at(gradient[0], x, y), gy = reference_at(gradient[1], x, y);
    const double own = reference_at(gradient[2], x, y);
    const int *step = steps[(lround(atan2(gy, gx) / M_PI_4) + 4) % 4];
    for (int side = -1; side <= 1; side += 2) {
        const int nx = x + side * step[0], ny = y + side * step[1];
        const double other = reference_at(gradient[2], nx, ny);
        const double cosine =
            (gx * reference_at(gradient[0], nx, ny) + gy * reference_at(gradient[1], nx, ny)) / own / other;
        if (own < other || (own == other && side == 1) || (dual && !(fabs(cosine) > COHERENCE)))
            return NO_PEAK;
    }
    return own >= strong ? STRONG_PEAK : own >= weak && !dual ? WEAK_PEAK : NO_PEAK;
}

bool reference_peak_near(ReferencePlane peaks, int x, int y, int reach, int least) {
    for (int ny = MAX(y - reach, 0); ny <= MIN(y + reach, peaks.size.height - 1); ny++)
        for (int nx = MAX(x - reach, 0); nx <= MIN(x + reach, peaks.size.width - 1); nx++)
            if ((nx != x || ny != y) && reference_at(peaks, nx, ny) >= least)
                return true;
    return false;
}

/* Term 0 is noisy - u; terms 1 and 2 are u's differences to the right and below. */
static double term_at(ReferencePlane noisy, ReferencePlane u, int term, int x, int y) {
    return (term ? reference_at(u, x + (term == 1), y + (term == 2)) : reference_at(noisy, x, y)) -
           reference_at(u, x, y);
}

void reference_total_variation(ReferencePlane noisy, ReferencePlane u, int iterations) {
    const int width = u.size.width, count = (int)area_of(u.size);
    const double penalties[3] = {TV_PENALTY, 1, 1};
    const double thresholds[3] = {TV_SHRINK / (TV_LAMBDA * TV_PENALTY), TV_SHRINK, TV_SHRINK};
    double *bregman = g_new0(double, 3 * count), *gradient = g_new(double, count);
    for (int iteration = 0; iteration < iterations; iteration++) {
        memset(gradient, 0, count * sizeof *gradient);
        for (int i = 0; count && i < 3 * count; i++) {
            const int term = i / count, at = i % count, x = at % width, y = at / width;
            const double value = term_at(noisy, u, term, x, y), sum = value + bregman[i];
            const double split = copysign(fmax(fabs(sum) - thresholds[term], 0), sum);
            bregman[i] += value - split;
            const double pull = penalties[term] * (value + bregman[i] - split);
            gradient[at] -= pull;
            if ((term == 1 && x + 1 < width) || (term == 2 && y + 1 < u.size.height))
                gradient[at + (term == 1 ? 1 : width)] += pull;
        }
        for (int at = 0; at < count; at++)
            u.values[at] -= gradient[at] / (TV_PENALTY + 8);
    }
    g_free(bregman);
    g_free(gradient);
}
