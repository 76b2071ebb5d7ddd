/* A row of public m-vectors times a few secret vectors, by the Method of the Four Russians (M4RM).
 *
 * The vectors are taken in groups whose entries for one column fill a word. A table holds all
 * multiples of such a word, and the public elements pick from it, so no address depends on a
 * secret. With room for them, tables of 256 entries (two columns over GF(16), one over GF(256)) are
 * kept for the whole product. Otherwise tables of 16 entries are made for each run of columns. */
#ifndef MAYOLAB_M4RM_H
#define MAYOLAB_M4RM_H

#define GROUPS(vectors) DIV_UP(vectors, WORD_ELEMENTS)
#define BYTE_TABLES(columns) PACKED_BYTES(columns)
#define TABLES_NEEDED(vectors, columns) (GROUPS(vectors) * BYTE_TABLES(columns))
#define TABLES_FIT(vectors, columns) (TABLES_NEEDED(vectors, columns) <= TABLE_BUDGET_BYTES / 1024)
#define TABLE_WORDS(vectors, columns)                                                              \
    (TABLES_FIT(vectors, columns) ? 256 * TABLES_NEEDED(vectors, columns) : 16 * RUN_TABLES)

#define MOST_GROUPS GROUPS(K + O)
#define PADDED_M (MVEC_WORDS * WORD_ELEMENTS)
#define RUN_COLUMNS(kept) (RUN_TABLES * ((kept) ? 8 : 4) / FIELD_BITS)

typedef struct {
    struct {
        m4_word packed[MOST_GROUPS][N + 1];
        m4_word sums[MOST_GROUPS][PADDED_M];
        m4_mvec product[MOST_GROUPS * WORD_ELEMENTS];
    } secret;
    size_t vectors, columns;
    bool kept;
    m4_word *tables;
    m4_word indices[PADDED_M / 4][RUN_TABLES];
    ALIGNED uint8_t buffer[SOURCE_BUFFER_BYTES(RUN_COLUMNS(TABLE_BUDGET_BYTES > 0) * MVEC_BYTES)];
} m4rm;

void m4_look_up_bytes(m4_word *sums, const void *indices, const m4_word *tables, size_t count);
void m4_look_up_nibbles(m4_word *sums, const void *indices, const m4_word *tables, size_t count);

/* `offset` plus each of the 16 sums of basis words. */
INLINE void fill_sixteen(m4_word *table, m4_word offset, const m4_word basis[4]) {
    m4_word entry[8];
    entry[0] = offset;
    UNROLL
    for (size_t i = 1; i < 8; i++)
        entry[i] = entry[i & (i - 1)] ^ basis[__builtin_ctz(i)];
    UNROLL
    for (size_t i = 0; i < 8; i++)
        table[i] = entry[i];
    UNROLL
    for (size_t i = 0; i < 8; i++)
        table[8 + i] = entry[i] ^ basis[3];
}

/* Sets basis[i] to the entries times x^i, and returns them times x^4. */
INLINE m4_word take_basis(m4_word basis[4], m4_word entries) {
    UNROLL
    for (size_t bit = 0; bit < 4; bit++, entries = times_x(entries))
        basis[bit] = entries;
    return entries;
}

KERNEL void make_byte_tables(m4_word *table, const m4_word *packed, size_t count) {
    for (size_t t = 0; t < count; t++, packed += 8 / FIELD_BITS) {
        m4_word low[4], high[4], offsets[16];
        const m4_word shifted = take_basis(low, packed[0]);
        take_basis(high, FIELD_BITS == 4 ? packed[1] : shifted);
        fill_sixteen(offsets, 0, high);
#pragma GCC unroll 1
        for (size_t i = 0; i < 16; i++, table += 16)
            fill_sixteen(table, offsets[i], low);
    }
}

KERNEL void make_nibble_tables(m4_word *table, const m4_word *packed, size_t columns) {
#pragma GCC unroll 1
    for (size_t c = 0; c < columns; c++) {
        m4_word basis[4], entries = packed[c];
        UNROLL
        for (size_t half = 0; half < FIELD_BITS / 4; half++, table += 16) {
            entries = take_basis(basis, entries);
            fill_sixteen(table, 0, basis);
        }
    }
}

/* Starts a product with `vectors` vectors of `columns` entries, all zero so far. */
INLINE void m4rm_start(m4rm *self, size_t vectors, size_t columns, m4_word *tables) {
    self->vectors = vectors, self->columns = columns, self->tables = tables;
    self->kept = TABLES_FIT(vectors, columns);
    zero_bytes(self->secret.packed, GROUPS(vectors) * sizeof self->secret.packed[0]);
}

/* Sets `count` entries of one vector, from `column` on. */
KERNEL void m4rm_set(m4rm *self, size_t vector, size_t column, const uint8_t *entries,
                     size_t count) {
    m4_word *words = self->secret.packed[vector / WORD_ELEMENTS] + column;
    for (size_t c = 0; c < count; c++)
        words[c] |= (m4_word)entries[c] << vector % WORD_ELEMENTS * FIELD_BITS;
}

INLINE bool tables_are_kept(const m4rm *self) {
    return TABLE_BUDGET_BYTES > 0 && self->kept;
}

/* A table of 16 entries costs more than one or two multiplications do. */
INLINE bool multiplies_directly(const m4rm *self) {
    return !tables_are_kept(self) && self->vectors <= 8 / FIELD_BITS;
}

INLINE m4_word *kept_tables(const m4rm *self, size_t group) {
    return self->tables + 256 * group * BYTE_TABLES(self->columns);
}

KERNEL void m4rm_prepare(m4rm *self) {
    for (size_t g = 0; tables_are_kept(self) && g < GROUPS(self->vectors); g++)
        make_byte_tables(kept_tables(self, g), self->secret.packed[g], BYTE_TABLES(self->columns));
}

KERNEL void m4rm_wipe(m4rm *self) {
    m4_word *end = tables_are_kept(self) ? kept_tables(self, GROUPS(self->vectors))
                                         : self->tables + 16 * RUN_TABLES;
    wipe(self->tables, (size_t)(end - self->tables) * sizeof *end);
    wipe(&self->secret, sizeof self->secret);
    wipe(self->buffer, sizeof self->buffer); /* L passes through it. */
}

/* Drops what follows the m-vector, which may be part of a secret key. */
INLINE m4_word public_word(const uint8_t *entry, size_t w) {
    return vec_load(entry + 4 * w) & (w + 1 < MVEC_WORDS ? ~0u : LAST_WORD_MASK);
}

/* Over GF(16) a word gives two words of indices: its even elements, then its odd ones. */
KERNEL void index_by_bytes(m4rm *self, const uint8_t *run, size_t column, size_t count) {
    static const uint8_t absent[sizeof(m4_mvec)] = {0};
    const size_t step = 8 / FIELD_BITS, end = column + count;
    m4_word *restrict out = self->indices[0];
    for (size_t c = column / step * step; c < end; c += step, out++) {
        const uint8_t *first = c < column ? absent : run + (c - column) * MVEC_BYTES;
        const uint8_t *second = c + 1 == end ? absent : run + (c + 1 - column) * MVEC_BYTES;
        UNROLL
        for (size_t w = 0; w < MVEC_WORDS; w++) {
            const m4_word a = public_word(first, w);
            if (FIELD_BITS == 8) {
                out[w * RUN_TABLES] = a;
                continue;
            }
            const m4_word b = public_word(second, w), moved = (b ^ a >> 4) & 0x0f0f0f0f;
            out[2 * w * RUN_TABLES] = a ^ moved << 4;
            out[(2 * w + 1) * RUN_TABLES] = b ^ moved;
        }
    }
}

KERNEL void index_by_nibbles(m4rm *self, const uint8_t *run, size_t count) {
    const size_t word_step = FIELD_BITS == 4 ? 2 * RUN_TABLES : RUN_TABLES;
    const size_t high_step = FIELD_BITS == 4 ? RUN_TABLES : 1;
    m4_word *restrict out = self->indices[0];
    for (size_t c = 0; c < count; c++, run += MVEC_BYTES, out += FIELD_BITS / 4) {
        UNROLL
        for (size_t w = 0; w < MVEC_WORDS; w++) {
            const m4_word elements = public_word(run, w);
            out[w * word_step] = elements & 0x0f0f0f0f;
            out[w * word_step + high_step] = elements >> 4 & 0x0f0f0f0f;
        }
    }
}

INLINE void m4rm_start_row(m4rm *self) {
    if (multiplies_directly(self))
        zero_bytes(self->secret.product, self->vectors * sizeof(m4_mvec));
    else
        zero_bytes(self->secret.sums, GROUPS(self->vectors) * sizeof self->secret.sums[0]);
}

/* How many of the `left` columns from `column` on can go into one run. */
INLINE size_t run_length(const m4rm *self, size_t column, size_t left) {
    const bool kept = tables_are_kept(self);
    return MIN(left, RUN_COLUMNS(kept) - (kept ? column % (8 / FIELD_BITS) : 0));
}

/* Adds the products of `count` consecutive m-vectors of the row, from `column` on. */
KERNEL void m4rm_add_run(m4rm *self, const uint8_t *run, size_t column, size_t count) {
    if (multiplies_directly(self)) {
        for (size_t c = 0; c < count; c++)
            for (size_t j = 0; j < self->vectors; j++)
                m4_add_scaled(self->secret.product[j], run + c * MVEC_BYTES, 1,
                              self->secret.packed[0][column + c] >> j * FIELD_BITS & ELEMENT_MASK);
    } else if (tables_are_kept(self)) {
        const size_t first = column * FIELD_BITS / 8, end = BYTE_TABLES(column + count);
        index_by_bytes(self, run, column, count);
        for (size_t g = 0; g < GROUPS(self->vectors); g++)
            m4_look_up_bytes(self->secret.sums[g], self->indices,
                             kept_tables(self, g) + 256 * first, end - first);
    } else {
        index_by_nibbles(self, run, count);
        for (size_t g = 0; g < GROUPS(self->vectors); g++) {
            make_nibble_tables(self->tables, self->secret.packed[g] + column, count);
            m4_look_up_nibbles(self->secret.sums[g], self->indices, self->tables,
                               count * FIELD_BITS / 4);
        }
    }
}

/* Adds the products of columns `column` to `end` - 1, which lie at `offset` in the matrix. */
KERNEL void m4rm_add(m4rm *self, const source *matrix, size_t offset, size_t column, size_t end) {
    for (size_t count; column < end; column += count, offset += count * MVEC_BYTES) {
        count = run_length(self, column, end - column);
        m4rm_add_run(self, source_read(matrix, offset, count * MVEC_BYTES, self->buffer), column,
                     count);
    }
}

/* Transposes a square of elements: WORD_ELEMENTS words of as many elements each. */
INLINE void transpose_words(m4_word square[WORD_ELEMENTS]) {
    UNROLL
    for (size_t bits = 16; bits >= FIELD_BITS; bits /= 2) {
        const size_t apart = bits / FIELD_BITS;
        UNROLL
        for (size_t i = 0; i < WORD_ELEMENTS; i++) {
            if (i & apart)
                continue;
            m4_word moved =
                (square[i + apart] ^ square[i] >> bits) & 0xffffffffu / ((1u << bits) + 1);
            square[i + apart] ^= moved;
            square[i] ^= moved << bits;
        }
    }
}

/* Returns the row's product with each vector. */
KERNEL m4_mvec *m4rm_finish_row(m4rm *self) {
    for (size_t g = 0; !multiplies_directly(self) && g < GROUPS(self->vectors); g++) {
        const m4_word *sums = self->secret.sums[g];
        m4_word *out = self->secret.product[g * WORD_ELEMENTS];
#pragma GCC unroll 1
        for (m4_word *end = out + MVEC_WORDS; out < end; out++, sums += WORD_ELEMENTS) {
            m4_word square[WORD_ELEMENTS];
            UNROLL
            for (size_t e = 0; e < WORD_ELEMENTS; e++)
                square[e] = sums[FIELD_BITS == 4 ? e / 2 + e % 2 * 4 : e];
            transpose_words(square);
            UNROLL
            for (size_t j = 0; j < WORD_ELEMENTS; j++)
                out[j * MVEC_WORDS] = square[j];
        }
    }
    return self->secret.product;
}

#endif
