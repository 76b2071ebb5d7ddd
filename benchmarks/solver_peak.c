/* The solver's multiply-add instructions alone, on registers: no load, no table, no reduction. */
#include "field.h"

enum { CHAINS = 10 / SUMS };

/* Returns the multiplications that so many rounds stand for. */
uint64_t multiply_in_registers(const field *f, uint64_t rounds, uint8_t *result) {
    const uint8_t block[2][2] = {{3}};
    const factor c = expand(f, make_word(f, block));
    accumulator sums[CHAINS][SUMS] = {{{0}}};
    bytes parts[PARTS];
    split(f, load(result), load(result), parts);
    for (uint64_t round = 0; round < rounds; round++) {
        UNROLLED
        for (size_t i = 0; i < CHAINS; i++) {
            UNROLLED
            for (size_t part = 0; part < PARTS; part++) {
                __asm__ volatile("" : "+v"(parts[part])); /* Or the product would be made once. */
            }
            accumulate(sums[i], parts, c);
        }
    }
    UNROLLED
    for (size_t i = 0; i < CHAINS; i++) {
        store(result, load(result) ^ finish(f, sums[i], 0));
    }
    return rounds * CHAINS * sizeof(bytes) * WORD_ROWS * WORD_TERMS;
}
