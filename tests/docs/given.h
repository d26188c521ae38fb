/* The names that the C blocks of docs/ take as given. They are only declared. */
#pragma once

#include <stdio.h>
#include <weft/weft_mpi.h>

extern int64_t n, elements, steps;
extern int32_t *offsets, *columns, *table;
extern double *values, *matrices, *coordinates, *b, *x;
extern const weft_matrix* own_rows;
