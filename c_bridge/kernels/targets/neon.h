/* The `neon` target: AArch64's table lookups and polynomial products. It needs nothing beyond
 * Armv8.0-A, and uses the AES instructions if the compiler's flags allow them. */
#ifndef MAYOLAB_NEON_H
#define MAYOLAB_NEON_H

#include <arm_neon.h>

_Static_assert(!IS_BIG_ENDIAN, "this target needs a little-endian Arm");

#define VEC_BYTES 16
#define PANEL_ROWS 32

typedef uint8x16_t vec;

INLINE vec vec_load(const uint8_t *bytes) {
    return vld1q_u8(bytes);
}
INLINE void vec_store(uint8_t *bytes, vec a) {
    vst1q_u8(bytes, a);
}
INLINE vec vec_broadcast(uint8_t byte) {
    return vdupq_n_u8(byte);
}
INLINE uint8_t vec_first_lane(vec a) {
    return vgetq_lane_u8(a, 0);
}
INLINE size_t count_bits(size_t word) {
    return vaddv_u8(vcnt_u8(vcreate_u8(word)));
}

#define LANE_NUMBERS ((vec){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

INLINE vec low_nibbles(vec a) {
    return a & vec_broadcast(15);
}
INLINE vec high_nibbles(vec a) {
    return vshrq_n_u8(a, 4);
}
INLINE vec look_up(vec table, vec indices) {
    return vqtbl1q_u8(table, indices);
}

/* The low eight bits of each lane's product in GF(2)[x]. */
INLINE vec short_product(vec a, vec b) {
    return (vec)vmulq_p8((poly8x16_t)a, (poly8x16_t)b);
}

INLINE vec vec_unpack_nibbles(const uint8_t *packed) {
    vec bytes = vcombine_u8(vld1_u8(packed), vdup_n_u8(0));
    return vzip1q_u8(low_nibbles(bytes), high_nibbles(bytes));
}

INLINE size_t vec_nonzero_bits(vec a) {
    vec bits = vtstq_u8(a, a) & (vec){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16((uint16x8_t)vzip1q_u8(bits, vextq_u8(bits, bits, 8)));
}

INLINE vec vec_lane_mask(size_t lane, size_t index) {
    vec mask = vceqq_u8(LANE_NUMBERS + (uint8_t)(index * VEC_BYTES), vec_broadcast((uint8_t)lane));
    /* In a longer vector, a lane's number (or that of no lane) may not fit in a byte. */
    if (M > 192)
        mask &= vec_broadcast((uint8_t)~mask_if_nonzero(lane / VEC_BYTES ^ index));
    return mask;
}

INLINE vec vec_spread(vec a, size_t lane) {
    return look_up(a, vec_broadcast(lane % VEC_BYTES));
}

#include "neon_aes_field.h"
#if FIELD_BITS == 4
#include "neon_gf16.h"
#else
#include "neon_gf256.h"
#endif

#define UNIT_AES "targets/neon_aes.h"
#define UNIT_MULTIPLY "targets/neon_multiply.h"

#endif
