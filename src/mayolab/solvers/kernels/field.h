/* Arithmetic on vectors of field elements, one element to a byte. Nothing is constant-time.
 *
 * One build serves one kind of field:
 *   NIBBLE_FIELD  GF(2^k), k <= 4          SMALL_PRIME  GF(p), 2 < p < 128
 *   BYTE_FIELD    GF(2^k), k <= 8          LARGE_PRIME  GF(p), 128 < p < 256
 *
 * A target's header defines the vector type `bytes`, the number of TILE_WORDS whose sums fit in its
 * registers, and then either the binary arithmetic or the two products that prime.h needs.
 *
 * The arithmetic multiplies by a `word`: a WORD_ROWS by WORD_TERMS block of coefficients.
 *   make_word(f, a)             the word of the block a
 *   split(f, x0, x1, parts)     the PARTS vectors that stand for WORD_TERMS input vectors
 *   expand(f, w)                a word as a `factor`, which lives in registers
 *   accumulate(sums, parts, c)  add the block's products to SUMS accumulators
 *   fold(f, sums)               make room for f->steps_per_fold more calls of accumulate
 *   finish(f, sums, row)        one row of the result, from folded sums
 * It also gives add, subtract, and scaled(make_scalar(f, c), x). All inputs must be reduced. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { WIDTH = 64 }; /* Rows are worked on in strips of one cache line. */

/* native.py fills this in. */
typedef struct {
    /* TABLE_BYTES for each c: its products with the 16 low nibbles, twice over, since a plain load
     * is cheaper than a broadcast. A byte field adds the same for the high nibbles. In a nibble
     * field c is two elements, and an entry holds the two products. */
    uint8_t products[256 * 64];
    uint64_t bit_matrix[256]; /* Multiplication by c, as GF2P8AFFINEQB takes it. */
    uint8_t inverse[256];
    uint8_t quotient[256]; /* floor(256 c / p) */
    uint16_t prime;
    uint16_t reciprocal; /* 2^15 / p, rounded */
    uint16_t steps_per_fold;
} field;

#ifdef BYTE_FIELD
enum { TABLE_BYTES = 64 };
#else
enum { TABLE_BYTES = 32 };
#endif

#if defined(SMALL_PRIME) || defined(LARGE_PRIME)
#define PRIME_FIELD
#endif

#if defined(TARGET_HEADER)
#include TARGET_HEADER
#elif defined(__GFNI__) && defined(__AVX512BW__)
#include "avx512.h"
#elif defined(__AVX2__)
#include "avx2.h"
#elif defined(__aarch64__)
#include "neon.h"
#else
#include "portable.h"
#endif

enum { VECTORS = WIDTH / sizeof(bytes) };

#ifdef PRIME_FIELD
#include "prime.h"
#else
typedef bytes accumulator;
enum { SUMS = 1 };

KERNEL bytes add(const field *f, bytes x, bytes y) {
    (void)f;
    return x ^ y;
}

KERNEL bytes subtract(const field *f, bytes x, bytes y) {
    return add(f, x, y);
}

KERNEL uint8_t negative(const field *f, uint8_t c) {
    (void)f;
    return c;
}

KERNEL void fold(const field *f, bytes sums[SUMS]) {
    (void)f, (void)sums;
}

KERNEL bytes finish(const field *f, const bytes sums[SUMS], size_t row) {
    (void)f;
    return WORD_ROWS == 1 ? sums[0] : row ? sums[0] >> 4 : sums[0] & 15;
}

typedef struct {
    const field *f;
    factor c;
} scalar;

KERNEL scalar make_scalar(const field *f, uint8_t c) {
    const uint8_t a[2][2] = {{c}};
    return (scalar){f, expand(f, make_word(f, a))};
}

KERNEL bytes scaled(scalar s, bytes x) {
    bytes parts[PARTS], sum = {0};
    split(s.f, x, sum, parts);
    accumulate(&sum, parts, s.c);
    return sum;
}
#endif

KERNEL bytes load(const uint8_t *from) {
    bytes x;
    memcpy(&x, from, sizeof x);
    return x;
}

KERNEL void store(uint8_t *to, bytes x) {
    memcpy(to, &x, sizeof x);
}

KERNEL size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

KERNEL size_t pieces(size_t total, size_t each) {
    return (total + each - 1) / each;
}
