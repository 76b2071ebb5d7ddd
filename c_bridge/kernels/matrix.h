/* The steps that products.h is made of: preparing scalars, reading panels, moving m-vectors. */
#ifndef MAYOLAB_MATRIX_H
#define MAYOLAB_MATRIX_H

#include UNIT_MULTIPLY

/* Bytes for a row of m-vectors with room for what `multiply` overwrites after it. */
#define ROW_BYTES(mvecs) LANES((mvecs) * MVEC_BYTES + VEC_BYTES)
#define PADDED_ROWS(rows) ROUND_UP(rows, STEP_ROWS)
#define PADDED_OUTPUTS(outputs) ROUND_UP(outputs, MULTIPLIER_OUTPUTS)
/* Targets prepare up to PREPARE_SLACK scalars too many. */
#define PREPARE_SLACK 16
#define STAGING_BYTES(rows, outputs) (PADDED_ROWS(rows) * PADDED_OUTPUTS(outputs) + PREPARE_SLACK)
#define MULTIPLIERS(rows, outputs)                                                                 \
    (PADDED_ROWS(rows) / MULTIPLIER_ROWS * DIV_UP(outputs, MULTIPLIER_OUTPUTS) + PREPARE_SLACK)

#define FOR_EACH_PANEL(first, rows) for (size_t first = 0; first < (rows); first += PANEL_ROWS)

/* Makes element r of vector j the scalar of row r for output j. */
INLINE void prepare_vectors(multiplier *out, const uint8_t *restrict vectors, size_t vector_stride,
                            size_t rows, size_t outputs, uint8_t *restrict staging) {
    zero_bytes(staging, STAGING_BYTES(rows, outputs));
    if (outputs == 1 && MULTIPLIER_OUTPUTS == 1)
        copy_bytes(staging, vectors, rows);
    else
        transpose_bytes(staging, PADDED_OUTPUTS(outputs), vectors, vector_stride, outputs, rows);
    multipliers_prepare(out, staging, PADDED_ROWS(rows), PADDED_OUTPUTS(outputs));
}

/* The kernel is compiled once for each number of outputs. */
KERNEL void multiply_k(uint8_t *out, size_t out_stride, bool add, const multiplier *scalars,
                       panel rows) {
    multiply(out, out_stride, K, add, scalars, rows);
}

KERNEL void multiply_o(uint8_t *out, size_t out_stride, bool add, const multiplier *scalars,
                       panel rows) {
    multiply(out, out_stride, O, add, scalars, rows);
}

INLINE panel panel_at(const uint8_t *data, size_t first, size_t rows, size_t columns) {
    return (panel){data, first, MIN(rows, first + PANEL_ROWS), columns * MVEC_BYTES, false};
}

INLINE panel read_rectangle(const source *matrix, size_t first, size_t rows, size_t columns,
                            uint8_t *buffer) {
    panel read = panel_at(NULL, first, rows, columns);
    read.data = source_read(matrix, first * read.bytes, (read.end - first) * read.bytes, buffer);
    return read;
}

INLINE panel read_triangle(const source *matrix, size_t first, size_t order, uint8_t *buffer) {
    panel read = panel_at(NULL, first, order, order);
    size_t offset = triangle_offset(order, first);
    read.data = source_read(matrix, offset, triangle_offset(order, read.end) - offset, buffer);
    read.triangular = true;
    return read;
}

/* Row r of a panel of P1 as a column: multiplying it gives row r of P1 times the vectors. */
INLINE panel row_as_column(panel rows, size_t r) {
    const uint8_t *row = rows.data + (triangle_offset(V, r) - triangle_offset(V, rows.first));
    return (panel){row, r, V, MVEC_BYTES, false};
}

/* out = a + b, or a if b is null. Overwrites up to VEC_BYTES after `out`, so go in rising order. */
INLINE void mvec_sum(uint8_t *out, const uint8_t *a, const uint8_t *b) {
    UNROLL
    for (size_t i = 0; i < MVEC_BYTES; i += VEC_BYTES) {
        vec sum = vec_load(a + i);
        if (b)
            sum ^= vec_load(b + i);
        vec_store(out + i, sum);
    }
}

/* A panel of the transpose of `wide`, which has `count` rows, plus `addend` if that is not null. */
INLINE panel transpose(uint8_t *buffer, const uint8_t *wide, size_t wide_stride, size_t count,
                       size_t first, size_t rows, const uint8_t *addend) {
    if (count == 1 && !addend)
        return panel_at(wide + first * MVEC_BYTES, first, rows, 1);
    panel result = panel_at(buffer, first, rows, count);
    size_t at = 0;
    for (size_t r = first; r < result.end; r++) {
        UNROLL
        for (size_t j = 0; j < count; j++, at += MVEC_BYTES)
            mvec_sum(buffer + at, wide + j * wide_stride + r * MVEC_BYTES,
                     addend ? addend + at : NULL);
    }
    return result;
}

#endif
