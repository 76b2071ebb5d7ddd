/* Sums of m-vectors times powers of z, modulo f(z). With one element a byte, a power of z is an
 * offset into a zero-padded row. UOV is the case k = 1, with the one exponent 0. */
#ifndef MAYOLAB_WHIP_H
#define MAYOLAB_WHIP_H

#define WIDE_VECS VECS(M + MAX_EXPONENT)
#define TERM_MARGIN LANES(MAX_EXPONENT)
#define TAIL_LENGTH ((ptrdiff_t)sizeof F_TAIL)

typedef struct {
    ALIGNED uint8_t terms[K][TERM_MARGIN + WIDE_VECS * VEC_BYTES];
    ALIGNED uint8_t sums[K][LANES(M + MAX_EXPONENT + sizeof F_TAIL + VEC_BYTES)];
} whip_scratch;

/* Takes k m-vectors that lie `stride` bytes apart as the terms. */
INLINE void whip_load_terms(whip_scratch *scratch, const uint8_t *mvecs, size_t stride) {
    for (size_t j = 0; j < K; j++)
        unpack_mvec(scratch->terms[j] + TERM_MARGIN, mvecs + j * stride);
}

/* sum (+)= the sum over j of z^Z[i][j] terms[j], not reduced. */
INLINE void whip_row(uint8_t *sum, bool add, size_t i, const whip_scratch *scratch) {
    vec totals[WIDE_VECS];
    UNROLL
    for (size_t w = 0; w < WIDE_VECS; w++)
        totals[w] = add ? vec_load(sum + w * VEC_BYTES) : vec_broadcast(0);
    for (size_t j = 0; j < K; j++) {
        const uint8_t *shifted = scratch->terms[j] + TERM_MARGIN - WHIPPING_EXPONENTS[i][j];
        UNROLL
        for (size_t w = 0; w < WIDE_VECS; w++)
            totals[w] ^= vec_load(shifted + w * VEC_BYTES);
    }
    UNROLL
    for (size_t w = 0; w < WIDE_VECS; w++)
        vec_store(sum + w * VEC_BYTES, totals[w]);
}

/* Replaces z^m by the tail in a sum that has up to `excess` coefficients too many. */
INLINE void whip_fold(uint8_t *sum, ptrdiff_t excess) {
    vec folded[WIDE_VECS];
    UNROLL
    for (ptrdiff_t w = 0; w < WIDE_VECS; w++) {
        const ptrdiff_t at = w * VEC_BYTES;
        folded[w] = vec_load(sum + at) & ~lanes_from(M - at);
        UNROLL
        for (ptrdiff_t t = 0; t < TAIL_LENGTH; t++)
            if (F_TAIL[t] && at < excess + t && t < at + VEC_BYTES)
                folded[w] ^= vec_scale(vec_load(sum + M + at - t) & lanes_from(t - at),
                                       vec_broadcast(F_TAIL[t]));
    }
    UNROLL
    for (size_t w = 0; w < WIDE_VECS; w++)
        vec_store(sum + w * VEC_BYTES, folded[w]);
}

/* Reduces the first `count` sums. A second fold is needed only when k(k+1)/2 is close to m. */
INLINE void whip_reduce(whip_scratch *scratch, size_t count) {
    for (ptrdiff_t excess = MAX_EXPONENT; excess > 0; excess -= M - (TAIL_LENGTH - 1))
        for (size_t i = 0; i < count; i++)
            whip_fold(scratch->sums[i], excess);
}

/* lanes = target + the sum over i and j of z^Z[i][j] square[i][j]. The scratch must start zero. */
KERNEL void whip_square(uint8_t *lanes, const uint8_t *target, const uint8_t *square,
                        whip_scratch *scratch) {
    unpack_mvec(scratch->sums[0], target);
    for (size_t i = 0; i < K; i++) {
        whip_load_terms(scratch, square + i * K * MVEC_BYTES, MVEC_BYTES);
        whip_row(scratch->sums[0], true, i, scratch);
    }
    whip_reduce(scratch, 1);
    copy_bytes(lanes, scratch->sums[0], LANES(M));
}

/* Column io + c of the linear system is the sum over j of z^Z[i][j] oil_rows[j][c]. */
KERNEL void whip_columns(uint8_t (*columns)[LANES(M)], const uint8_t *oil_rows,
                         whip_scratch *scratch) {
    for (size_t c = 0; c < O; c++) {
        if (K == 1) {
            unpack_mvec(columns[c], oil_rows + c * MVEC_BYTES);
            continue;
        }
        whip_load_terms(scratch, oil_rows + c * MVEC_BYTES, O * MVEC_BYTES);
        for (size_t i = 0; i < K; i++)
            whip_row(scratch->sums[i], false, i, scratch);
        whip_reduce(scratch, K);
        for (size_t i = 0; i < K; i++)
            copy_bytes(columns[i * O + c], scratch->sums[i], LANES(M));
    }
}

#endif
