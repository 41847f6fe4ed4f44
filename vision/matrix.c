#include "vision/matrix.h"

#include <math.h>

enum { MAX_SWEEPS = 30 };

bool ss_cholesky(double *matrix, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) {
            double rest = matrix[i * n + j];
            for (int k = 0; k < j; k++)
                rest -= matrix[i * n + k] * matrix[j * n + k];
            if (i == j && !(rest > 0))
                return false;
            matrix[i * n + j] = i == j ? sqrt(rest) : rest / matrix[j * n + j];
        }
    return true;
}

void ss_solve_lower(const double *lower, int n, double *vector) {
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < i; k++)
            vector[i] -= lower[i * n + k] * vector[k];
        vector[i] /= lower[i * n + i];
    }
}

void ss_solve_transposed(const double *lower, int n, double *vector) {
    for (int i = n - 1; i >= 0; i--) {
        for (int k = i + 1; k < n; k++)
            vector[i] -= lower[k * n + i] * vector[k];
        vector[i] /= lower[i * n + i];
    }
}

/* Applies the Jacobi rotation that zeroes the entries at p, q. False if they are already too small to matter. */
static bool rotate(double *matrix, int n, int p, int q) {
    const double off = matrix[p * n + q];
    if (off * off <= 1e-10 * fabs(matrix[p * n + p] * matrix[q * n + q]))
        return false;
    const double cotangent = (matrix[q * n + q] - matrix[p * n + p]) / (2 * off);
    const double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    const double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    for (int k = 0; k < n; k++) {
        const double a = matrix[p * n + k], b = matrix[q * n + k];
        if (k != p && k != q) {
            matrix[p * n + k] = matrix[k * n + p] = cosine * a - sine * b;
            matrix[q * n + k] = matrix[k * n + q] = sine * a + cosine * b;
        }
    }
    matrix[p * n + p] -= tangent * off;
    matrix[q * n + q] += tangent * off;
    matrix[p * n + q] = matrix[q * n + p] = 0;
    return true;
}

void ss_diagonalise(double *matrix, int n) {
    bool rotated = true;
    for (int sweep = 0; rotated && sweep < MAX_SWEEPS; sweep++) {
        rotated = false;
        for (int p = 0; p < n; p++)
            for (int q = p + 1; q < n; q++)
                rotated |= rotate(matrix, n, p, q);
    }
}
