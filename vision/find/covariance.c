#include "vision/find/covariance.h"

#include "base/error.h"
#include "vision/matrix.h"

#include <stdlib.h>

/* The index of an entry in a packed lower triangle. */
static int triangle(int row, int column) {
    return row * (row + 1) / 2 + column;
}

bool ss_covariance_prepare(Runner *runner, const Regions *regions, CovarianceJob *job, shotseg_error *error) {
    const size_t term_bytes = term_count(regions->features) * sizeof(uint32_t);
    const int channels = regions->features == TEXTURE_FEATURES ? 1 : 3;
    *job = (CovarianceJob){.size = regions->size, .features = regions->features, .region_count = regions->count};
    ss_runner_begin(runner);
    job->integrals = ss_runner_take(runner, area_of((Extent){job->size.width + 1, job->size.height + 1}) * term_bytes);
    job->sums = ss_runner_take(runner, regions->count * term_bytes);
    job->pixels = ss_runner_share(runner, regions->pixels, area_of(regions->size) * channels);
    job->regions = ss_runner_share(runner, regions->regions, regions->count * sizeof(Box));
    return ss_runner_ready(runner, error);
}

bool ss_covariance_finish(Covariance *covariance, int features) {
    for (int i = 0; i < features; i++) {
        if (covariance->factor[triangle(i, i)] <= 0)
            return false;
        covariance->log_diagonal[i] = logf(covariance->factor[triangle(i, i)]);
    }
    return true;
}

static Covariance factorise(double *matrix, int n) {
    ss_cholesky(matrix, n);
    Covariance covariance = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            covariance.factor[triangle(i, j)] = (float)matrix[i * n + j];
    ss_covariance_finish(&covariance, n);
    return covariance;
}

static Covariance from_sums(const uint32_t *sums, int n, double pixels) {
    double matrix[MAX_FEATURES * MAX_FEATURES];
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            matrix[i * n + j] =
                (sums[n + triangle(i, j)] - (double)sums[i] * sums[j] / pixels) / (pixels - 1) + (i == j);
    return factorise(matrix, n);
}

static bool is_colour(int feature) {
    return feature == TEXTURE_FEATURES || feature == TEXTURE_FEATURES + 1;
}

void ss_covariance_drop_colour(Covariance *covariance) {
    enum { N = LAYOUT_FEATURES };
    double matrix[N * N] = {0};
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++) {
            for (int k = 0; k <= j; k++)
                matrix[i * N + j] += (double)covariance->factor[triangle(i, k)] * covariance->factor[triangle(j, k)];
            if (is_colour(i) || is_colour(j))
                matrix[i * N + j] = i == j;
        }
    *covariance = factorise(matrix, N);
}

bool ss_covariances(Runner *runner, const Regions *regions, Covariance *covariances, shotseg_error *error) {
    CovarianceJob job;
    if (!ss_covariance_prepare(runner, regions, &job, error))
        return false;
    runner->kernels->sum_regions(&runner->launch, &job);
    const size_t terms = term_count(regions->features), bytes = regions->count * terms * sizeof(uint32_t);
    uint32_t *sums = malloc(bytes);
    if (!sums)
        return ss_out_of_memory(error);
    const bool summed = ss_runner_fetch(runner, sums, job.sums, bytes, error);
    for (int i = 0; summed && i < regions->count; i++)
        covariances[i] =
            from_sums(sums + i * terms, regions->features, regions->regions[i].width * regions->regions[i].height);
    free(sums);
    return summed;
}

/* With the factors A and B, the eigenvalues sought are those of M' M, where A M = B. */
double ss_covariance_distance(const Covariance *a, const Covariance *b, int features) {
    const int n = features;
    double lower[MAX_FEATURES * MAX_FEATURES], columns[MAX_FEATURES][MAX_FEATURES] = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) {
            lower[i * n + j] = a->factor[triangle(i, j)];
            columns[j][i] = b->factor[triangle(i, j)];
        }
    double product[MAX_FEATURES * MAX_FEATURES], squares = 0;
    for (int i = 0; i < n; i++) {
        ss_solve_lower(lower, n, columns[i]);
        for (int j = 0; j <= i; j++) {
            double dot = 0;
            for (int k = i; k < n; k++)
                dot += columns[i][k] * columns[j][k];
            product[i * n + j] = product[j * n + i] = dot;
        }
    }
    ss_diagonalise(product, n);
    for (int i = 0; i < n; i++)
        squares += pow(log(fmax(product[i * n + i], 1e-30)), 2);
    return sqrt(squares);
}
