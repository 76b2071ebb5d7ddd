/* Round 1's encoding of m-vectors, four planes of m/8 bytes, to and from nibbles, in place. */
#ifndef MAYOLAB_BITSLICE_H
#define MAYOLAB_BITSLICE_H

#define PLANE_BYTES (MVEC_BYTES / 4)

INLINE uint32_t swap_bits(uint32_t word, uint32_t mask, unsigned distance) {
    uint32_t difference = (word ^ word >> distance) & mask;
    return word ^ difference ^ difference << distance;
}

/* Bit 8b + a of a word, which holds a byte of each plane, is bit 4a + b among nibbles. Each swap
 * exchanges two digits of a bit's position. */
KERNEL void nibbles_from_planes(uint8_t *mvecs, size_t bytes) {
    for (uint8_t *mvec = mvecs; mvec < mvecs + bytes; mvec += MVEC_BYTES) {
        OPAQUE(mvec); /* gcc vectorises across m-vectors otherwise, and badly. */
        uint8_t planes[MVEC_BYTES];
        copy_bytes(planes, mvec, MVEC_BYTES);
        for (int i = 0; i < PLANE_BYTES; i++)
            for (int plane = 0; plane < 4; plane++)
                mvec[4 * i + plane] = planes[plane * PLANE_BYTES + i];
    }
    /* A pass of its own, which compilers vectorise whatever m is. */
    for (size_t at = 0; at < bytes; at += 4) {
        uint32_t word;
        copy_bytes(&word, mvecs + at, 4);
        word = swap_bits(swap_bits(little_endian32(word), 0x00aa00aa, 7), 0x0000cccc, 14);
        word = little_endian32(swap_bits(swap_bits(word, 0x00f000f0, 4), 0x0000ff00, 8));
        copy_bytes(mvecs + at, &word, 4);
    }
}

KERNEL void planes_from_nibbles(uint8_t *mvecs, size_t bytes) {
    for (uint8_t *mvec = mvecs; mvec < mvecs + bytes; mvec += MVEC_BYTES) {
        uint32_t words[MAX(PLANE_BYTES, 1)];
        copy_bytes(words, mvec, 4 * PLANE_BYTES);
        for (int i = 0; i < PLANE_BYTES; i++) {
            uint32_t word = little_endian32(words[i]);
            word = swap_bits(swap_bits(word, 0x0000ff00, 8), 0x00f000f0, 4);
            word = swap_bits(swap_bits(word, 0x0000cccc, 14), 0x00aa00aa, 7);
            for (size_t plane = 0; plane < 4; plane++)
                mvec[plane * PLANE_BYTES + i] = (uint8_t)(word >> 8 * plane);
        }
    }
}

#endif
