/* The `portable` target: C with no intrinsics. */
#ifndef MAYOLAB_PORTABLE_H
#define MAYOLAB_PORTABLE_H

#include "word.h"

#define PANEL_ROWS 16

#if !BITSLICED_ARITHMETIC

#define MULTIPLIER_ROWS 1
#define MULTIPLIER_OUTPUTS 1
#define STEP_ROWS 1
#define BLOCK_OUTPUTS 6

typedef struct {
    uint8_t times_x_to_the[FIELD_BITS];
} multiplier;

INLINE void multipliers_prepare(multiplier *out, const uint8_t *scalars, size_t rows,
                                size_t outputs) {
    for (size_t i = 0; i < rows * outputs; i++) {
        unsigned multiple = scalars[i];
        for (size_t bit = 0; bit < FIELD_BITS; bit++, multiple = TIMES_X(multiple)) {
            OPAQUE(multiple);
            out[i].times_x_to_the[bit] = (uint8_t)multiple;
        }
    }
}

/* One bit of each element, times a multiple of the scalar, cannot carry into the next element. */
INLINE void multiply_step(vec *sums, size_t count, vec *in, const multiplier *scalars,
                          size_t stride) {
    (void)stride;
    UNROLL
    for (size_t bit = 0; bit < FIELD_BITS; bit++) {
        vec bits = in[0] >> bit & EACH_BYTE(FIELD_BITS == 4 ? 0x11 : 1);
        UNROLL
        for (size_t j = 0; j < count; j++)
            sums[j] ^= bits * scalars[j].times_x_to_the[bit];
    }
}

INLINE void multiply_finish(vec *sums, size_t count) {
    (void)sums, (void)count;
}

#endif

#endif
