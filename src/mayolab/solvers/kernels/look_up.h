/* Binary fields by 16-entry tables. The target gives look_up(table, nibbles). */
#pragma once

typedef uint16_t word; /* The offset of a table, in bytes. */
enum { WORD_TERMS = 1 };

#ifdef NIBBLE_FIELD
/* One look-up gives the products for two rows. */
enum { WORD_ROWS = 2, PARTS = 1 };
#else
enum { WORD_ROWS = 1, PARTS = 2 };
#endif

typedef struct {
    bytes tables[PARTS];
} factor;

KERNEL word make_word(const field *f, const uint8_t a[2][2]) {
    (void)f;
    return (word)(TABLE_BYTES * (a[0][0] | a[1][0] << 4));
}

KERNEL void split(const field *f, bytes x0, bytes x1, bytes parts[PARTS]) {
    (void)f, (void)x1;
    parts[PARTS - 1] = x0 >> 4;
    parts[0] = PARTS == 1 ? x0 : x0 & 15;
}

KERNEL factor expand(const field *f, word w) {
    factor c;
    UNROLLED
    for (size_t i = 0; i < PARTS; i++) {
        memcpy(&c.tables[i], f->products + w + 32 * i, sizeof(bytes));
    }
    return c;
}

KERNEL void accumulate(bytes *sum, const bytes parts[PARTS], factor c) {
    UNROLLED
    for (size_t i = 0; i < PARTS; i++) {
        *sum ^= look_up(c.tables[i], parts[i]);
    }
}
