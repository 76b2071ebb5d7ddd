/* Any processor, through the vector types of gcc and clang. */
#pragma once

typedef uint8_t bytes __attribute__((vector_size(16)));
enum { TILE_WORDS = 1 };

#ifdef PRIME_FIELD
typedef uint16_t unsigned_16 __attribute__((vector_size(16)));
typedef int16_t signed_16 __attribute__((vector_size(16)));
typedef int32_t signed_32 __attribute__((vector_size(32)));

KERNEL bytes pair_products(bytes x, uint32_t pairs) {
    const uint16_t c0 = (uint16_t)(int8_t)pairs, c1 = (uint16_t)(int8_t)(pairs >> 8);
    return (bytes)(((unsigned_16)x & 255) * c0 + ((unsigned_16)x >> 8) * c1);
}

KERNEL bytes rounded_product(bytes x, int16_t c) {
    const signed_32 product = __builtin_convertvector((signed_16)x, signed_32) * c;
    return (bytes) __builtin_convertvector((product + (1 << 14)) >> 15, signed_16);
}
#else
/* Each bit of an element becomes a mask, which selects the product with a power of x. */
typedef uint8_t word;
enum { WORD_TERMS = 1 };

#ifdef NIBBLE_FIELD
enum { WORD_ROWS = 2, PARTS = 4 };
#else
enum { WORD_ROWS = 1, PARTS = 8 };
#endif

typedef struct {
    bytes products[PARTS];
} factor;

KERNEL word make_word(const field *f, const uint8_t a[2][2]) {
    (void)f;
    return (word)(a[0][0] | a[1][0] << 4);
}

KERNEL void split(const field *f, bytes x0, bytes x1, bytes parts[PARTS]) {
    (void)f, (void)x1;
    UNROLLED
    for (size_t bit = 0; bit < PARTS; bit++) {
        parts[bit] = (bytes)((x0 & (uint8_t)(1 << bit)) != 0);
    }
}

KERNEL factor expand(const field *f, word w) {
    factor c;
    UNROLLED
    for (size_t bit = 0; bit < PARTS; bit++) {
        c.products[bit] = (bytes){0} + f->products[TABLE_BYTES * w + bit / 4 * 32 + (1 << bit % 4)];
    }
    return c;
}

KERNEL void accumulate(bytes *sum, const bytes parts[PARTS], factor c) {
    UNROLLED
    for (size_t bit = 0; bit < PARTS; bit++) {
        *sum ^= parts[bit] & c.products[bit];
    }
}
#endif
