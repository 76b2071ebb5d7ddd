/* A machine word as a vector of bytes, in plain C. Integer multiplication must take constant time,
 * as it does on x86-64, AArch64 and the Cortex-M4. */
#ifndef MAYOLAB_WORD_H
#define MAYOLAB_WORD_H

#define VEC_BYTES __SIZEOF_SIZE_T__

typedef size_t vec;

#define EACH_BYTE(byte) (~(vec)0 / 255 * (byte))

/* Lane 0 is the word's lowest byte, and the first in memory. */
#if VEC_BYTES == 8
#define little_endian_vec little_endian64
#else
#define little_endian_vec little_endian32
#endif

INLINE vec vec_load(const uint8_t *bytes) {
    vec word;
    copy_bytes(&word, bytes, sizeof word);
    return little_endian_vec(word);
}

INLINE void vec_store(uint8_t *bytes, vec word) {
    word = little_endian_vec(word);
    copy_bytes(bytes, &word, sizeof word);
}
INLINE vec vec_broadcast(uint8_t byte) {
    return EACH_BYTE(byte);
}
INLINE vec vec_repeat(uint64_t word) {
    return (vec)word;
}
INLINE uint8_t vec_first_lane(vec a) {
    return (uint8_t)a;
}

INLINE vec vec_unpack_nibbles(const uint8_t *packed) {
    vec word = 0;
    UNROLL
    for (size_t i = 0; i < VEC_BYTES / 2; i++)
        word |= (vec)packed[i] << 16 * i;
    return (word | word << 4) & EACH_BYTE(15);
}

INLINE vec vec_scale(vec a, vec scalar) {
    vec product = 0;
    UNROLL
    for (size_t bit = 0; bit < FIELD_BITS; bit++) {
        vec mask = 0 - (scalar >> bit & 1);
        OPAQUE(mask);
        product ^= a & mask;
        vec top = a >> (FIELD_BITS - 1) & EACH_BYTE(1);
        a = (a ^ top << (FIELD_BITS - 1)) << 1 ^ top * (FIELD_MODULUS - (1 << FIELD_BITS));
    }
    return product;
}

/* a^(q-2). */
INLINE vec vec_invert(vec a) {
    vec power = a = vec_scale(a, a);
    for (size_t bit = 2; bit < FIELD_BITS; bit++) {
        a = vec_scale(a, a);
        power = vec_scale(power, a);
    }
    return power;
}

INLINE size_t vec_nonzero_bits(vec a) {
    vec flags = (((a & EACH_BYTE(127)) + EACH_BYTE(127)) | a) >> 7 & EACH_BYTE(1);
    UNROLL
    for (size_t bytes = 1; bytes < VEC_BYTES; bytes *= 2)
        flags |= flags >> 7 * bytes;
    return flags & ((1 << VEC_BYTES) - 1);
}

INLINE vec vec_lane_mask(size_t lane, size_t index) {
    return (vec)255 << lane % VEC_BYTES * 8 & ~mask_if_nonzero(lane / VEC_BYTES ^ index);
}

INLINE vec vec_spread(vec a, size_t lane) {
    a >>= 8 * lane;
    OPAQUE(a); /* Or clang tests a bit by its secret number, which valgrind takes for an address. */
    return EACH_BYTE(a);
}

INLINE size_t count_bits(size_t word) {
    word -= word >> 1 & EACH_BYTE(0x55);
    word = (word & EACH_BYTE(0x33)) + (word >> 2 & EACH_BYTE(0x33));
    return EACH_BYTE((word + (word >> 4)) & EACH_BYTE(15)) >> 8 * (VEC_BYTES - 1);
}

#endif
