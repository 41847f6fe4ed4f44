/* The linear algebra that the methods in vision/ need. Matrices are n x n, stored row by row. */
#pragma once

#include <stdbool.h>

/* Replaces the lower triangle of a symmetric matrix with L, where L L' is the matrix. False unless it is positive
 * definite. */
bool ss_cholesky(double *matrix, int n);

/* Replace `vector` with the x for which L x, or L' x, is that vector. */
void ss_solve_lower(const double *lower, int n, double *vector);
void ss_solve_transposed(const double *lower, int n, double *vector);

/* Diagonalises a symmetric matrix in place by Jacobi's method, so that its diagonal holds its eigenvalues. */
void ss_diagonalise(double *matrix, int n);
