/* GF(16) with AVX2. As in "Nibbling MAYO", one table holds the multiples of two scalars, one in
 * each nibble, so a shuffle makes 64 products. */
#ifndef MAYOLAB_AVX2_GF16_H
#define MAYOLAB_AVX2_GF16_H

/* Builds the scalar's table from logarithms. That of zero is so large that it looks up zero. */
INLINE vec vec_scale(vec a, vec scalar) {
    static const uint8_t logs[16] = {0xf0, 0, 1, 4, 2, 8, 5, 10, 3, 14, 9, 7, 6, 13, 11, 12};
    static const uint8_t powers[16] = {1, 2, 4, 8, 3, 6, 12, 11, 5, 10, 7, 14, 15, 13, 9};
    vec sums = _mm256_adds_epu8(look_up(logs, scalar), load_table(logs));
    sums = _mm256_min_epu8(sums, _mm256_sub_epi8(sums, vec_broadcast(15)));
    return _mm256_shuffle_epi8(look_up(powers, sums), a);
}

INLINE vec vec_invert(vec a) {
    static const uint8_t inverses[16] = {GF16_INVERSES};
    return look_up(inverses, a);
}

#if !BITSLICED_ARITHMETIC

#define MULTIPLIER_ROWS 1
#define MULTIPLIER_OUTPUTS 2
#define STEP_ROWS 1
#define BLOCK_OUTPUTS 12

typedef struct {
    uint8_t multiples[16];
} multiplier;

INLINE void multipliers_prepare(multiplier *out, const uint8_t *scalars, size_t rows,
                                size_t outputs) {
    static const uint8_t times_x[16] = {EACH_NIBBLE(TIMES_X)};
    /* For each bit of an entry's index: take the pair's multiple of that power of x, or zero. */
#define PICK(bit, entry) ((entry) >> (bit) & 1 ? 0 : 0x80)
#define PICK0(entry) PICK(0, entry)
#define PICK1(entry) PICK(1, entry)
#define PICK2(entry) PICK(2, entry)
#define PICK3(entry) PICK(3, entry)
    static const uint8_t picks[4][16] = {
        {EACH_NIBBLE(PICK0)}, {EACH_NIBBLE(PICK1)}, {EACH_NIBBLE(PICK2)}, {EACH_NIBBLE(PICK3)}};
    for (size_t i = 0; i < rows * outputs; i += 16, out += 8) {
        vec multiples = load_table(scalars + i), tables[4] = {0};
        UNROLL
        for (size_t bit = 0; bit < 4; bit++, multiples = look_up(times_x, multiples)) {
            vec pairs = multiples | _mm256_srli_epi16(multiples, 4);
            /* The upper half of each register makes the table of the next pair. */
            pairs = _mm256_blend_epi32(pairs, _mm256_srli_si256(pairs, 2), 0xf0);
            UNROLL
            for (size_t t = 0; t < 4; t++)
                tables[t] ^= _mm256_shuffle_epi8(pairs, load_table(picks[bit]) |
                                                            vec_broadcast((uint8_t)(4 * t)));
        }
        UNROLL
        for (size_t t = 0; t < 4; t++)
            vec_store((uint8_t *)(out + 2 * t), tables[t]);
    }
}

/* Until multiply_finish, sums[j] has the even elements of outputs j and j + 1, and sums[j + 1] the
 * odd. */
INLINE void multiply_step(vec *sums, size_t count, vec *in, const multiplier *scalars,
                          size_t stride) {
    (void)stride;
    vec even = low_nibbles(in[0]), odd = high_nibbles(in[0]);
    UNROLL
    for (size_t j = 0; j < count; j += 2) {
        vec table = load_table(scalars[j / 2].multiples);
        sums[j] ^= _mm256_shuffle_epi8(table, even);
        sums[j + 1] ^= _mm256_shuffle_epi8(table, odd);
    }
}

INLINE void multiply_finish(vec *sums, size_t count) {
    UNROLL
    for (size_t j = 0; j < count; j += 2) {
        vec difference = low_nibbles(_mm256_srli_epi16(sums[j], 4) ^ sums[j + 1]);
        sums[j] ^= _mm256_slli_epi16(difference, 4);
        sums[j + 1] ^= difference;
    }
}

#endif

#endif
