/* AVX2: PSHUFB for binary fields, and PMADDUBSW for prime fields. */
#pragma once
#include <immintrin.h>

typedef uint8_t bytes __attribute__((vector_size(32)));

#ifdef PRIME_FIELD
enum { TILE_WORDS = 2 };

KERNEL bytes pair_products(bytes x, uint32_t pairs) {
    return (bytes)_mm256_maddubs_epi16((__m256i)x, _mm256_set1_epi32((int)pairs));
}

KERNEL bytes rounded_product(bytes x, int16_t c) {
    return (bytes)_mm256_mulhrs_epi16((__m256i)x, _mm256_set1_epi16(c));
}
#else
#ifdef NIBBLE_FIELD
enum { TILE_WORDS = 5 };
#else
enum { TILE_WORDS = 4 };
#endif

KERNEL bytes look_up(bytes table, bytes nibbles) {
    return (bytes)_mm256_shuffle_epi8((__m256i)table, (__m256i)nibbles);
}

#include "look_up.h"
#endif
