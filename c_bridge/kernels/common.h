/* Short names for the parameters, and what every kernel needs. No C library header is used. */
#ifndef MAYOLAB_COMMON_H
#define MAYOLAB_COMMON_H

#include <stdbool.h>

#include "mayolab.h"
#include "params.h"

/* Between a word's value and its bytes in memory, lowest first. */
#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#if IS_BIG_ENDIAN
#define little_endian32 __builtin_bswap32
#define little_endian64 __builtin_bswap64
#else
#define little_endian32(word) (word)
#define little_endian64(word) (word)
#endif

enum { N = PARAM_N, M = PARAM_M, O = PARAM_O, K = PARAM_K, V = N - O };

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIV_UP(a, b) (((a) + (b) - 1) / (b))
#define ROUND_UP(a, b) (DIV_UP(a, b) * (b))
#define PACKED_BYTES(elements) DIV_UP((elements) * FIELD_BITS, 8)
/* An m-vector holds the m equations' coefficients of one monomial. */
#define MVEC_BYTES PACKED_BYTES(PARAM_M)
#define SIGNING_ATTEMPTS 256
#define UNKNOWNS (K * O)
#define MAX_EXPONENT (K * (K + 1) / 2 - 1)

static const uint16_t WHIPPING_EXPONENTS[K][K] = PARAM_EXPONENTS;
static const uint8_t F_TAIL[] = PARAM_TAIL; /* f(z) = z^m + this, constant first */

#define INLINE static inline __attribute__((always_inline, unused))
#define KERNEL static __attribute__((noinline, unused))
#define ALIGNED _Alignas(VEC_BYTES)
#ifdef __clang__
#define UNROLL _Pragma("unroll")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define UNROLL _Pragma("GCC unroll 25")
#endif

#define copy_bytes __builtin_memcpy
#define move_bytes __builtin_memmove
#define zero_bytes(pointer, bytes) __builtin_memset(pointer, 0, bytes)

/* The only way that a value derived from a secret may come to steer a branch or an address. Each
 * use gives its reason. Taint-tracking builds define it. */
#ifndef MAYOLAB_DECLASSIFY
#define MAYOLAB_DECLASSIFY(pointer, bytes) ((void)0)
#endif

#ifdef MAYOLAB_PROFILE
#define PHASE(name) mayolab_phase(MAYOLAB_PHASE_##name)
#else
#define PHASE(name) ((void)0)
#endif

/* Hides a value from the optimiser, which could otherwise turn a mask back into a branch. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))

INLINE void wipe(void *secret, size_t bytes) {
    zero_bytes(secret, bytes);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

/* All ones unless x is zero. */
INLINE size_t mask_if_nonzero(size_t x) {
    size_t top = (x | (0 - x)) >> (8 * sizeof x - 1);
    OPAQUE(top);
    return 0 - top;
}

INLINE void xor_bytes(uint8_t *restrict out, const uint8_t *restrict in, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        out[i] ^= in[i];
}

/* GF(16) is GF(2)[x]/(x^4+x+1), and GF(256) is GF(2)[x]/(x^8+x^4+x^3+x+1). */
#define FIELD_MODULUS (FIELD_BITS == 4 ? 0x13 : 0x11b)
#define TIMES_X(a) (((a) << 1) ^ ((a) >> (FIELD_BITS - 1)) * FIELD_MODULUS)
#define TIMES_X2(a) TIMES_X(TIMES_X(a))
#define TIMES_X3(a) TIMES_X(TIMES_X2(a))
#define EACH_NIBBLE(f)                                                                             \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#define GF16_INVERSES 0, 1, 9, 14, 13, 11, 7, 6, 15, 2, 12, 5, 10, 4, 3, 8

#endif
