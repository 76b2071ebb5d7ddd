/* GF(256) with GFNI, whose field is UOV's. */
#ifndef MAYOLAB_AVX512_GF256_H
#define MAYOLAB_AVX512_GF256_H

INLINE vec vec_scale(vec a, vec scalar) {
    return _mm512_gf2p8mul_epi8(a, scalar);
}

INLINE vec vec_invert(vec a) {
    const uint64_t identity = 0x0102040810204080;
    return _mm512_gf2p8affineinv_epi64_epi8(a, vec_repeat(identity), 0);
}

#define MULTIPLIER_ROWS 1
#define MULTIPLIER_OUTPUTS 1
#define STEP_ROWS 2
#define BLOCK_OUTPUTS 24

/* The scalar four times over: broadcasting a word, unlike a byte, is a plain load. */
typedef uint32_t multiplier;

INLINE void multipliers_prepare(multiplier *out, const uint8_t *scalars, size_t rows,
                                size_t outputs) {
    for (size_t i = 0; i < rows * outputs; i++)
        out[i] = scalars[i] * 0x01010101u;
}

INLINE void multiply_step(vec *sums, size_t count, vec *in, const multiplier *scalars,
                          size_t stride) {
    UNROLL
    for (size_t j = 0; j < count; j++)
        sums[j] = xor3(sums[j], vec_scale(in[0], _mm512_set1_epi32((int)scalars[j])),
                       vec_scale(in[1], _mm512_set1_epi32((int)scalars[stride + j])));
}

INLINE void multiply_finish(vec *sums, size_t count) {
    (void)sums, (void)count;
}

#endif
