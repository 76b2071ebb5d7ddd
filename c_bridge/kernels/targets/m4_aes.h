/* The key schedule and the table of aes_table.h, with the rounds in m4_aes.S. */
#ifndef MAYOLAB_M4_AES_H
#define MAYOLAB_M4_AES_H

#define aes_generate aes_generate_in_c
#include "aes_table.h"
#undef aes_generate

_Static_assert(offsetof(aes_stream, mixed) - offsetof(aes_stream, round_keys) ==
                   16 * (AES_ROUNDS + 1),
               "m4_aes.S finds the round keys just below the table");

/* What 256 consecutive blocks share of the first two rounds. */
typedef struct {
    uint32_t key_byte, first_round, second_round[4];
} shared_rounds;

void m4_aes_blocks(const uint32_t *table, uint8_t *output, uint8_t *output_end,
                   uint32_t low_counter_byte, shared_rounds shared);

/* One round, leaving out the input bytes of `column` from `first_row` on. */
INLINE void aes_partial_round(uint32_t out[4], const uint32_t in[4], const aes_stream *stream,
                              size_t round, size_t column, size_t first_row) {
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        out[i] = stream->round_keys[round][i];
        UNROLL
        for (size_t row = 0; row < 4; row++) {
            const size_t from = (i + row) % 4;
            const uint32_t entry = stream->mixed[in[from] >> 8 * row & 255];
            if (from != column || row < first_row)
                out[i] ^= row ? aes_rotate(entry, 8 * row) : entry;
        }
    }
}

KERNEL void aes_generate(const aes_stream *stream, uint8_t *out, size_t first, size_t units) {
    while (units > 0) {
        const size_t low = first % 256, blocks = MIN(units, 256 - low);
        uint32_t state[4], mixed_once[4];
        shared_rounds shared;
        copy_bytes(state, stream->round_keys[0], sizeof state);
        state[3] ^= __builtin_bswap32(first - low);
        aes_partial_round(mixed_once, state, stream, 1, 3, 3);
        aes_partial_round(shared.second_round, mixed_once, stream, 2, 0, 0);
        shared.key_byte = state[3] >> 24;
        shared.first_round = mixed_once[0];
        m4_aes_blocks(stream->mixed, out, out + 16 * blocks, low, shared);
        out += 16 * blocks, first += blocks, units -= blocks;
    }
}

#endif
