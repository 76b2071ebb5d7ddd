/* SHAKE256 (FIPS 202): absorb any number of pieces, then squeeze once. */
#ifndef MAYOLAB_SHAKE_H
#define MAYOLAB_SHAKE_H

#include UNIT_KECCAK

#define SHAKE_RATE 136

typedef struct {
    uint64_t state[25];
    size_t position;
} shake;

/* The state is kept as bytes in the order of FIPS 202. */
INLINE void shake_permute(shake *sponge) {
    for (size_t i = 0; IS_BIG_ENDIAN && i < 25; i++)
        sponge->state[i] = little_endian64(sponge->state[i]);
    keccak_permute(sponge->state);
    for (size_t i = 0; IS_BIG_ENDIAN && i < 25; i++)
        sponge->state[i] = little_endian64(sponge->state[i]);
}

INLINE void shake_start(shake *sponge) {
    zero_bytes(sponge, sizeof *sponge);
}

INLINE void shake_start_from(shake *sponge, const shake *original) {
    *sponge = *original;
}

INLINE void shake_abandon(shake *sponge) {
    (void)sponge;
}

KERNEL void shake_absorb(shake *sponge, const uint8_t *in, size_t bytes) {
    PHASE(HASHING);
    while (bytes > 0) {
        size_t piece = MIN(bytes, SHAKE_RATE - sponge->position);
        xor_bytes((uint8_t *)sponge->state + sponge->position, in, piece);
        in += piece;
        bytes -= piece;
        sponge->position += piece;
        if (sponge->position == SHAKE_RATE) {
            shake_permute(sponge);
            sponge->position = 0;
        }
    }
    PHASE(OTHER);
}

KERNEL void shake_finish(shake *sponge, uint8_t *out, size_t bytes) {
    PHASE(HASHING);
    uint8_t *state = (uint8_t *)sponge->state;
    state[sponge->position] ^= 0x1f;
    state[SHAKE_RATE - 1] ^= 0x80;
    for (size_t done = 0; done < bytes; done += SHAKE_RATE) {
        shake_permute(sponge);
        copy_bytes(out + done, state, MIN(bytes - done, SHAKE_RATE));
    }
    PHASE(OTHER);
}

#endif
