/* GF(16) by table lookup. As in "Nibbling MAYO", one table holds the multiples of two scalars, one
 * in each nibble, so a lookup makes 32 products. Polynomial products build the tables. */
#ifndef MAYOLAB_NEON_GF16_H
#define MAYOLAB_NEON_GF16_H

INLINE vec gf16_reduce(vec products) {
    return products ^ short_product(high_nibbles(products), vec_broadcast(FIELD_MODULUS));
}

INLINE vec multiples_of(vec scalar) {
    return gf16_reduce(short_product(scalar, LANE_NUMBERS));
}

/* The compiler builds the table once for all vectors that share the scalar. */
INLINE vec vec_scale(vec a, vec scalar) {
    return look_up(multiples_of(scalar), a);
}
INLINE vec vec_invert(vec a) {
    return look_up((vec){GF16_INVERSES}, a);
}

#define MULTIPLIER_OUTPUTS 2

typedef struct {
    uint8_t multiples[16];
} multiplier;

INLINE void multipliers_prepare(multiplier *out, const uint8_t *scalars, size_t rows,
                                size_t outputs) {
    for (size_t i = 0; i < rows * outputs / 2; i++, scalars += 2)
        vec_store(out[i].multiples, vsliq_n_u8(multiples_of(vld1q_dup_u8(scalars)),
                                               multiples_of(vld1q_dup_u8(scalars + 1)), 4));
}

/* `lone` means that there is one output. It would waste half of each lookup, so it takes polynomial
 * products, reduced at the end. The table's second scalar is then 0, so entry 1 is the first. */
INLINE vec multiplier_load(const multiplier *scalars, bool lone) {
    return lone ? vld1q_dup_u8(scalars->multiples + 1) : vec_load(scalars->multiples);
}

/* A strip's even elements and its odd ones. In a sum, each byte has one element of both outputs.
 * For a lone output the odd elements stay in `even` too, and are taken out of the sum. */
typedef struct {
    vec even, odd;
} strip_operand, strip_sum;

INLINE strip_operand strip_split(vec strip, bool lone) {
    return (strip_operand){lone ? strip : low_nibbles(strip), high_nibbles(strip)};
}

INLINE void strip_add_product(strip_sum *sum, strip_operand strip, vec scalars, bool lone) {
    sum->even ^= lone ? short_product(scalars, strip.even) : look_up(scalars, strip.even);
    sum->odd ^= lone ? short_product(scalars, strip.odd) : look_up(scalars, strip.odd);
    /* Otherwise the compiler starts more lookups than it has registers for, and spills sums. */
    if (!lone)
        __asm__ volatile("" : "+w"(sum->even), "+w"(sum->odd));
}

INLINE vec strip_finish(strip_sum sum, size_t output, bool lone) {
    if (lone)
        sum = (strip_sum){gf16_reduce(sum.even ^ vshlq_n_u8(sum.odd, 4)), gf16_reduce(sum.odd)};
    return output == 0 ? vsliq_n_u8(sum.even, sum.odd, 4) : vsriq_n_u8(sum.odd, sum.even, 4);
}

#endif
