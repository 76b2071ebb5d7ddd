/* AVX-512 with GFNI: GF2P8AFFINEQB for binary fields, and PMADDUBSW for prime fields. */
#pragma once
#ifdef __AVX512BW__ /* The tests bring an emulation of the intrinsics instead. */
#include <immintrin.h>
#endif

typedef uint8_t bytes __attribute__((vector_size(64)));
enum { TILE_WORDS = 10 };

#ifdef PRIME_FIELD
KERNEL bytes pair_products(bytes x, uint32_t pairs) {
    return (bytes)_mm512_maddubs_epi16((__m512i)x, _mm512_set1_epi32((int)pairs));
}

KERNEL bytes rounded_product(bytes x, int16_t c) {
    return (bytes)_mm512_mulhrs_epi16((__m512i)x, _mm512_set1_epi16(c));
}
#else
typedef uint64_t word; /* An 8 by 8 matrix of bits, whose byte 7 - i gives bit i of the result. */
typedef __m512i factor;
enum { PARTS = 1 };

#ifdef NIBBLE_FIELD
/* A byte holds two terms, so that one instruction applies a 2 by 2 matrix over the field. */
enum { WORD_ROWS = 2, WORD_TERMS = 2 };
#else
enum { WORD_ROWS = 1, WORD_TERMS = 1 };
#endif

KERNEL word make_word(const field *f, const uint8_t a[2][2]) {
    const uint64_t *m = f->bit_matrix;
    return m[a[0][0]] | m[a[0][1]] << 4 | m[a[1][0]] >> 32 | m[a[1][1]] >> 28;
}

KERNEL void split(const field *f, bytes x0, bytes x1, bytes parts[PARTS]) {
    (void)f;
    parts[0] = WORD_TERMS == 1 ? x0 : x0 | (bytes)_mm512_slli_epi16((__m512i)x1, 4);
}

KERNEL factor expand(const field *f, word w) {
    (void)f;
    factor c = _mm512_set1_epi64((long long)w);
#if defined(__clang__) && defined(__AVX512BW__)
    /* Clang 19 encodes a wrong displacement when it folds this broadcast into GF2P8AFFINEQB. */
    __asm__("" : "+v"(c));
#endif
    return c;
}

KERNEL void accumulate(bytes *sum, const bytes parts[PARTS], factor c) {
    *sum ^= (bytes)_mm512_gf2p8affine_epi64_epi8((__m512i)parts[0], c, 0);
}
#endif
