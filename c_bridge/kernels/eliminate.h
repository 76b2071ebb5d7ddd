/* Constant-time Gauss-Jordan elimination, on columns so that nothing is transposed.
 *
 * Rows are never swapped: a column's pivot is its first non-zero entry in a row not used before,
 * and is reached through masks. The pivot columns are those of the specification's echelon form, so
 * the solution is the same. */
#ifndef MAYOLAB_ELIMINATE_H
#define MAYOLAB_ELIMINATE_H

#define COLUMN_VECS VECS(M)
#define WORD_BITS (8 * sizeof(size_t))
#define ROW_WORDS DIV_UP(LANES(M), WORD_BITS)
#define NO_PIVOT (ROW_WORDS * WORD_BITS)

typedef struct {
    ALIGNED uint8_t columns[UNKNOWNS + 1][LANES(M)]; /* the last is the right-hand side */
    uint16_t pivot_rows[UNKNOWNS];
} linear_system;

/* A secret row number, in the form that picks its entry out of a column. */
typedef struct {
    vec masks[COLUMN_VECS];
    size_t lane;
} row_selector;

INLINE void select_row(row_selector *selector, size_t row) {
    selector->lane = row % VEC_BYTES;
    UNROLL
    for (size_t w = 0; w < COLUMN_VECS; w++)
        selector->masks[w] = vec_lane_mask(row, w);
}

/* The selected entry in every lane; zero for NO_PIVOT. */
INLINE vec selected_entry(const row_selector *selector, const uint8_t *column) {
    vec picked = vec_broadcast(0);
    UNROLL
    for (size_t w = 0; w < COLUMN_VECS; w++)
        picked |= vec_load(column + w * VEC_BYTES) & selector->masks[w];
    return vec_spread(picked, selector->lane);
}

/* Returns the column's pivot row, and marks it as used. */
INLINE size_t take_pivot(const uint8_t *column, size_t used[ROW_WORDS]) {
    size_t candidates[ROW_WORDS] = {0}, row = 0, searching = ~(size_t)0;
    UNROLL
    for (size_t at = 0; at < LANES(M); at += VEC_BYTES)
        candidates[at / WORD_BITS] |= vec_nonzero_bits(vec_load(column + at)) << at % WORD_BITS;
    UNROLL
    for (size_t i = 0; i < ROW_WORDS; i++) {
        size_t unused = candidates[i] & ~used[i];
        size_t below = (unused - 1) & ~unused;
        OPAQUE(below); /* Or clang counts trailing zeros, with a branch for zero. */
        row += count_bits(below) & searching;
        used[i] |= (below + 1) & searching;
        searching &= ~mask_if_nonzero(unused);
    }
    return row;
}

/* Adds to x the solution that is zero outside the pivot columns. Returns all ones if the rank is m.
 */
KERNEL size_t eliminate(uint8_t x[UNKNOWNS], linear_system *system) {
    size_t used[ROW_WORDS] = {0};
    row_selector selector;
    for (size_t c = 0; c < UNKNOWNS; c++) {
        const uint8_t *column = system->columns[c];
        size_t row = take_pivot(column, used);
        system->pivot_rows[c] = (uint16_t)row;
        select_row(&selector, row);

        /* Adding `update` times its pivot-row entry to a column does all the row operations. */
        vec update[COLUMN_VECS], inverse = vec_invert(selected_entry(&selector, column));
        UNROLL
        for (size_t w = 0; w < COLUMN_VECS; w++) {
            vec unit = selector.masks[w] & vec_broadcast(1);
            update[w] = vec_scale(vec_load(column + w * VEC_BYTES) ^ unit, inverse);
        }
        for (size_t later = c + 1; later <= UNKNOWNS; later++) {
            uint8_t *other = system->columns[later];
            vec entry = selected_entry(&selector, other);
            UNROLL
            for (size_t w = 0; w < COLUMN_VECS; w++)
                vec_store(other + w * VEC_BYTES,
                          vec_load(other + w * VEC_BYTES) ^ vec_scale(update[w], entry));
        }
    }
    for (size_t c = 0; c < UNKNOWNS; c++) {
        select_row(&selector, system->pivot_rows[c]);
        x[c] ^= vec_first_lane(selected_entry(&selector, system->columns[UNKNOWNS]));
    }
    size_t rank = 0;
    for (size_t i = 0; i < ROW_WORDS; i++)
        rank += count_bits(used[i]);
    return ~mask_if_nonzero(rank ^ M);
}

#endif
