/* The one kernel under all matrix products: out[j] += sum over r of scalar[r][j] * row[r].
 *
 * A row is treated as one long string of elements, whatever m is, so vector registers are full for
 * every parameter set and AES output needs no unpacking. The rows are cut into strips one register
 * wide, and a strip's sums stay in registers while the rows pass by. */
#ifndef MAYOLAB_MULTIPLY_H
#define MAYOLAB_MULTIPLY_H

#include "panel.h"

#ifndef UNROLL_STEPS
#define UNROLL_STEPS
#endif

/* Strip [at, at + VEC_BYTES) of `count` outputs. `stride` counts multipliers from row to row. */
INLINE void multiply_strip(uint8_t *out, size_t out_stride, size_t count, bool add,
                           const multiplier *scalars, size_t stride, panel rows, size_t at) {
    const size_t padded = ROUND_UP(count, MULTIPLIER_OUTPUTS);
    const size_t shrink = rows.triangular ? MVEC_BYTES : 0;
    /* Rows below `whole` cover all of the strip, and those below `end` some of it. */
    size_t whole = rows.triangular ? MIN(rows.end, at / MVEC_BYTES + 1) : rows.end;
    size_t end = rows.triangular ? MIN(rows.end, DIV_UP(at + VEC_BYTES, MVEC_BYTES)) : rows.end;
    const uint8_t *next = rows.data + (ptrdiff_t)(at - rows.first * shrink);
    size_t distance = rows.bytes - rows.first * shrink;

    vec sums[BLOCK_OUTPUTS], in[STEP_ROWS];
    UNROLL
    for (size_t j = 0; j < padded; j++)
        sums[j] = vec_broadcast(0);

    size_t r = rows.first / STEP_ROWS * STEP_ROWS;
    scalars += r / MULTIPLIER_ROWS * stride;
    for (;;) {
        size_t steps = r >= rows.first && r < whole ? (whole - r) / STEP_ROWS : 0;
        r += steps * STEP_ROWS;
        UNROLL_STEPS
        for (; steps > 0; steps--) {
            UNROLL
            for (size_t i = 0; i < STEP_ROWS; i++, next += distance -= shrink)
                in[i] = vec_load(next);
            multiply_step(sums, padded, in, scalars, stride);
            scalars += STEP_ROWS / MULTIPLIER_ROWS * stride;
        }
        if (r >= end)
            break;
        UNROLL
        for (size_t i = 0; i < STEP_ROWS; i++, r++) {
            in[i] = vec_broadcast(0);
            if (r >= rows.first && r < end) {
                in[i] = vec_load(next) & lanes_from((ptrdiff_t)(r * shrink - at));
                next += distance -= shrink;
            }
        }
        multiply_step(sums, padded, in, scalars, stride);
        scalars += STEP_ROWS / MULTIPLIER_ROWS * stride;
    }

    multiply_finish(sums, padded);
    out += at;
    UNROLL
    for (size_t j = 0; j < count; j++)
        if (add)
            sums[j] ^= vec_load(out + j * out_stride);
    UNROLL
    for (size_t j = 0; j < count; j++)
        vec_store(out + j * out_stride, sums[j]);
}

INLINE void multiply_block(uint8_t *out, size_t out_stride, size_t count, bool add,
                           const multiplier *scalars, size_t stride, panel rows) {
    size_t first_strip = rows.triangular ? rows.first * MVEC_BYTES / VEC_BYTES : 0;
    /* Right to left, so that what the last strip spills into the next output is overwritten. */
    for (size_t strip = VECS(rows.bytes); strip-- > first_strip;)
        multiply_strip(out, out_stride, count, add, scalars, stride, rows, strip * VEC_BYTES);
}

/* Adds to the outputs or, without `add`, sets them. `outputs` must be a constant. Up to VEC_BYTES
 * after each output are overwritten, so outputs may lie without gaps only when they are being set.
 */
INLINE void multiply(uint8_t *out, size_t out_stride, size_t outputs, bool add,
                     const multiplier *scalars, panel rows) {
    const size_t stride = DIV_UP(outputs, MULTIPLIER_OUTPUTS);
    const size_t block = DIV_UP(stride, DIV_UP(outputs, BLOCK_OUTPUTS)) * MULTIPLIER_OUTPUTS;
    size_t j = 0;
    for (; j + block <= outputs; j += block)
        multiply_block(out + j * out_stride, out_stride, block, add,
                       scalars + j / MULTIPLIER_OUTPUTS, stride, rows);
    if (outputs % block)
        multiply_block(out + j * out_stride, out_stride, outputs % block, add,
                       scalars + j / MULTIPLIER_OUTPUTS, stride, rows);
}

#endif
