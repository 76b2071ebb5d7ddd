/* AES-128 in counter mode, with the first two rounds of each block taken from a table.
 *
 * As in x86_aes.h, the state after two rounds is a tabulated function of the counter's lowest byte
 * XOR a function of the others. Arm's round starts by adding its key, so that XOR costs nothing. */
#ifndef MAYOLAB_NEON_AES_H
#define MAYOLAB_NEON_AES_H

#include "neon_aes_round.h"

#define AES_UNIT_BYTES 16
#define AES_PERIOD 256

typedef struct {
    vec round_keys[AES_ROUNDS + 1];
    vec after_two_rounds[AES_PERIOD];
    aes_sbox sbox;
} aes_stream;

INLINE vec aes_counter(size_t block) {
    return (vec)vsetq_lane_u32(__builtin_bswap32((uint32_t)block), vdupq_n_u32(0), 3);
}

INLINE vec aes_first_rounds(vec counter, const vec *keys, const aes_sbox *sbox) {
    vec state = aes_mix(aes_substitute(counter, keys[0], sbox));
    return aes_mix(aes_substitute(state, keys[1], sbox));
}

KERNEL void aes_start(aes_stream *restrict stream, const uint8_t key[16], const uint8_t iv[16]) {
    const aes_sbox sbox = stream->sbox = aes_make_sbox();
    const vec zero = vec_broadcast(0);
    vec round_key = vec_load(key);
    stream->round_keys[0] = round_key ^ vec_load(iv);
    uint32_t constant = 1;
    for (size_t round = 1; round <= AES_ROUNDS; round++) {
        /* With RotWord in every column, shifting the rows does nothing. */
        vec word = aes_substitute(look_up(round_key, (vec)vdupq_n_u32(0x0c0f0e0d)), zero, &sbox);
        round_key ^= vextq_u8(zero, round_key, 12);
        round_key ^= vextq_u8(zero, round_key, 8) ^ word ^ (vec)vdupq_n_u32(constant);
        stream->round_keys[round] = round_key;
        constant = (constant << 1) ^ (constant >> 7) * (0x100 | X8_REDUCED);
    }
    const vec keys[2] = {stream->round_keys[0], stream->round_keys[1]};
    vec counter = zero;
    for (size_t i = 0; i < AES_PERIOD; i++, counter += aes_counter(1))
        stream->after_two_rounds[i] = aes_first_rounds(counter, keys, &sbox);
}

/* Runs the rounds from the third on. `third_key` takes the place of keys[2]. */
INLINE void aes_last_rounds(uint8_t *out, const vec *tabulated, size_t count, vec third_key,
                            const vec *keys, const aes_sbox *sbox) {
    vec state[AES_IN_FLIGHT];
    UNROLL
    for (size_t i = 0; i < count; i++)
        state[i] = aes_mix(aes_substitute(tabulated[i], third_key, sbox));
    EACH_MIDDLE_ROUND
    for (size_t round = 3; round < AES_ROUNDS - 1; round++) {
        UNROLL
        for (size_t i = 0; i < count; i++)
            state[i] = aes_mix(aes_substitute(state[i], keys[round], sbox));
    }
    UNROLL
    for (size_t i = 0; i < count; i++)
        vec_store(out + i * AES_UNIT_BYTES,
                  aes_substitute(state[i], keys[AES_ROUNDS - 1], sbox) ^ keys[AES_ROUNDS]);
}

KERNEL void aes_generate(const aes_stream *restrict stream, uint8_t *restrict out, size_t first,
                         size_t units) {
    const aes_sbox sbox = stream->sbox;
    const vec *keys = stream->round_keys;
    while (units > 0) {
        size_t index = first % AES_PERIOD, count = MIN(AES_PERIOD - index, units);
        const vec *tabulated = stream->after_two_rounds + index;
        vec third_key = keys[2] ^ stream->after_two_rounds[0] ^
                        aes_first_rounds(aes_counter(first - index), keys, &sbox);
        first += count;
        units -= count;
        for (; count >= AES_IN_FLIGHT; count -= AES_IN_FLIGHT, tabulated += AES_IN_FLIGHT) {
            aes_last_rounds(out, tabulated, AES_IN_FLIGHT, third_key, keys, &sbox);
            out += AES_IN_FLIGHT * AES_UNIT_BYTES;
        }
        for (; count > 0; count--, tabulated++, out += AES_UNIT_BYTES)
            aes_last_rounds(out, tabulated, 1, third_key, keys, &sbox);
    }
}

#endif
