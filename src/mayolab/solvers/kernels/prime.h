/* Prime fields, with signed 16-bit sums that are reduced only when they could overflow.
 *
 * The target gives two operations on 16-bit lanes:
 *   pair_products(x, pairs)  the lane's two unsigned bytes, times two signed bytes, added
 *   rounded_product(x, c)    x c / 2^15, signed and rounded
 * The even bytes of a vector go to the first sum, and the odd bytes to the second. */
#pragma once

typedef uint16_t lanes __attribute__((vector_size(sizeof(bytes))));
typedef int16_t signed_lanes __attribute__((vector_size(sizeof(bytes))));
typedef uint32_t word; /* Two signed bytes, twice: a 32-bit broadcast is a plain load. */
typedef word factor;
typedef lanes accumulator;
enum { WORD_ROWS = 1, PARTS = 2, SUMS = 2 };

#ifdef SMALL_PRIME
enum { WORD_TERMS = 2 };
#else
/* Two products would overflow. So c x is c0 x + c1 (16 x mod p), with |c0|, |c1| <= 8. */
enum { WORD_TERMS = 1 };
#endif

KERNEL bytes subtract(const field *f, bytes x, bytes y) {
    return x - y + ((bytes)(x < y) & (uint8_t)f->prime);
}

KERNEL bytes add(const field *f, bytes x, bytes y) {
    return subtract(f, x, (uint8_t)f->prime - y);
}

KERNEL uint8_t negative(const field *f, uint8_t c) {
    return c ? (uint8_t)(f->prime - c) : 0;
}

/* From [-p, p) to [0, p). */
KERNEL lanes lifted(lanes x, uint16_t p) {
    return x + ((lanes)((signed_lanes)x >> 15) & p);
}

typedef struct {
    uint16_t c, quotient, prime;
} scalar;

KERNEL scalar make_scalar(const field *f, uint8_t c) {
    return (scalar){c, f->quotient[c], f->prime};
}

/* Shoup's multiplication: the estimated quotient is exact, or one too small. */
KERNEL lanes scaled_lanes(scalar s, lanes x) {
    return lifted(x * s.c - ((x * s.quotient >> 8) + 1) * s.prime, s.prime);
}

KERNEL bytes scaled(scalar s, bytes x) {
    return (bytes)(scaled_lanes(s, (lanes)x & 255) | scaled_lanes(s, (lanes)x >> 8) << 8);
}

KERNEL int centred(const field *f, uint8_t c) {
    return 2 * c > f->prime ? c - f->prime : c;
}

KERNEL word make_word(const field *f, const uint8_t a[2][2]) {
    int c0 = centred(f, a[0][0]), c1 = centred(f, a[0][1]);
    if (WORD_TERMS == 1) {
        c1 = (c0 + 136) / 16 - 8;
        c0 -= 16 * c1;
    }
    return ((word)(uint8_t)c0 | (word)(uint8_t)c1 << 8) * 0x10001u;
}

KERNEL void split(const field *f, bytes x0, bytes x1, bytes parts[PARTS]) {
    const lanes first = (lanes)x0;
    const lanes second = (lanes)(WORD_TERMS == 2 ? x1 : scaled(make_scalar(f, 16), x0));
    parts[0] = (bytes)((first & 255) | second << 8);
    parts[1] = (bytes)(first >> 8 | (second & 0xff00));
}

KERNEL factor expand(const field *f, word w) {
    (void)f;
    return w;
}

KERNEL void accumulate(lanes sums[SUMS], const bytes parts[PARTS], factor c) {
    UNROLLED
    for (size_t i = 0; i < SUMS; i++) {
        sums[i] += (lanes)pair_products(parts[i], c);
    }
}

/* Barrett's reduction, to (-p, p): the two roundings together move the quotient by less than 1. */
KERNEL void fold(const field *f, lanes sums[SUMS]) {
    UNROLLED
    for (size_t i = 0; i < SUMS; i++) {
        const lanes quotient = (lanes)rounded_product((bytes)sums[i], (int16_t)f->reciprocal);
        sums[i] -= quotient * f->prime;
    }
}

KERNEL bytes finish(const field *f, const lanes sums[SUMS], size_t row) {
    (void)row;
    return (bytes)(lifted(sums[0], f->prime) | lifted(sums[1], f->prime) << 8);
}
