/* Whipping and elimination on packed columns, which take half the RAM and half the work of
 * system.h's over GF(16). The elimination is that of eliminate.h, and finds the same solution. */
#ifndef MAYOLAB_M4_SYSTEM_H
#define MAYOLAB_M4_SYSTEM_H

typedef struct {
    m4_word wide[2 * MVEC_WORDS + 1]; /* A polynomial in z, of degree below 2m. */
    m4_mvec excess, scaled;
    m4_mvec columns[UNKNOWNS + 1]; /* The last is the right-hand side. */
    m4_mvec unused_rows, pivot, selector, update;
    uint16_t pivot_rows[UNKNOWNS];
} system_scratch;

/* All ones unless x is zero. Clang turns mask_if_nonzero into a conditional instruction; this form
 * has none, so the tests can require the same instructions to execute for every secret. */
INLINE m4_word ones_if_nonzero(m4_word x) {
    m4_word spread = x | -x;
    OPAQUE(spread);
    spread = (m4_word)((int32_t)spread >> 31);
    OPAQUE(spread);
    return spread;
}

/* wide += z^exponent times the first m elements of `term`. */
KERNEL void add_shifted(m4_word *restrict wide, const m4_word *restrict term, size_t exponent) {
    /* A long multiplication shifts by any amount, and adds the last word's overflow. */
    m4_word factor = 1u << exponent % WORD_ELEMENTS * FIELD_BITS, overflow = 0;
    OPAQUE(factor);
    wide += exponent / WORD_ELEMENTS;
    UNROLL
    for (size_t w = 0; w < MVEC_WORDS; w++) {
        const m4_word elements = w + 1 < MVEC_WORDS ? term[w] : term[w] & LAST_WORD_MASK;
        const uint64_t shifted = (uint64_t)elements * factor + overflow;
        wide[w] ^= (m4_word)shifted;
        overflow = (m4_word)(shifted >> 32);
    }
    wide[MVEC_WORDS] ^= overflow;
}

/* column = wide modulo f(z). Leaves `wide` zero. */
KERNEL void reduce_into(m4_word *column, system_scratch *scratch) {
    m4_word *wide = scratch->wide;
    for (int excess = MAX_EXPONENT; excess > 0; excess -= M + 1 - (int)sizeof F_TAIL) {
        for (size_t w = 0; w < MVEC_WORDS; w++) {
            const uint64_t pair = (uint64_t)wide[MVEC_WORDS + w] << 32 | wide[MVEC_WORDS + w - 1];
            scratch->excess[w] = (m4_word)(pair >> LAST_WORD_BITS);
        }
        wide[MVEC_WORDS - 1] &= LAST_WORD_MASK;
        zero_bytes(wide + MVEC_WORDS, (MVEC_WORDS + 1) * sizeof *wide);
        for (size_t t = 0; t < sizeof F_TAIL; t++) {
            if (F_TAIL[t] > 1) {
                zero_bytes(scratch->scaled, sizeof(m4_mvec));
                m4_add_scaled(scratch->scaled, scratch->excess, 1, F_TAIL[t]);
            }
            if (F_TAIL[t])
                add_shifted(wide, F_TAIL[t] > 1 ? scratch->scaled : scratch->excess, t);
        }
    }
    copy_bytes(column, wide, sizeof(m4_mvec));
    zero_bytes(wide, sizeof(m4_mvec));
}

/* column = target + the sum over i and j of z^Z[i][j] square[i][j]. */
KERNEL void whip_square(m4_word *column, const uint8_t *target, const uint8_t *square,
                        system_scratch *scratch) {
    zero_bytes(scratch->wide, sizeof scratch->wide);
    copy_bytes(scratch->wide, target, MVEC_BYTES);
    for (size_t i = 0; i < K; i++)
        for (size_t j = 0; j < K; j++)
            add_shifted(scratch->wide, (const m4_word *)square + (i * K + j) * MVEC_WORDS,
                        WHIPPING_EXPONENTS[i][j]);
    reduce_into(column, scratch);
}

KERNEL bool system_holds(const uint8_t *target, const uint8_t *square, system_scratch *scratch) {
    PHASE(WHIPPING);
    m4_word any = 0;
    whip_square(scratch->columns[0], target, square, scratch);
    for (size_t w = 0; w < MVEC_WORDS; w++)
        any |= scratch->columns[0][w];
    PHASE(OTHER);
    return any == 0;
}

/* Marks the first non-zero entry of the column that lies in an unused row by a 1 in `pivot`, and
 * takes that row. Returns its number, or the first number past the last word if there is none. */
INLINE size_t take_pivot(const m4_word *column, system_scratch *scratch) {
    m4_word searching = ~0u;
    size_t row = 0;
    for (size_t w = 0; w < MVEC_WORDS; w++) {
        m4_word candidates = column[w];
        UNROLL
        for (size_t bits = FIELD_BITS / 2; bits > 0; bits /= 2)
            candidates |= candidates >> bits;
        candidates &= scratch->unused_rows[w] & searching;
        scratch->pivot[w] = candidates & -candidates;
        scratch->unused_rows[w] ^= scratch->pivot[w];
        row += count_bits((scratch->pivot[w] - 1) & LOW_BITS) & searching;
        searching &= ~ones_if_nonzero(candidates);
    }
    return row;
}

/* The column's entry in a secret row, given that row's selector; zero for a row past the end. */
INLINE m4_word selected_entry(const m4_word *restrict column, const m4_word *restrict selector,
                              size_t row) {
    const size_t shift = row % WORD_ELEMENTS * FIELD_BITS;
    m4_word picked = 0;
    UNROLL
    for (size_t w = 0; w < MVEC_WORDS; w++)
        picked += column[w] * selector[w];
    return picked >> shift & ELEMENT_MASK;
}

/* A selector has 1 for the word that holds the row, and 0 for the others. */
INLINE void select_word(m4_word *selector, size_t row) {
    for (size_t w = 0; w < MVEC_WORDS; w++)
        selector[w] = 1 + ones_if_nonzero(row / WORD_ELEMENTS ^ w);
}

/* Adds to x the solution that is zero outside the pivot columns. Returns all ones if the rank is m.
 */
KERNEL size_t eliminate(uint8_t x[UNKNOWNS], system_scratch *scratch) {
    for (size_t w = 0; w < MVEC_WORDS; w++)
        scratch->unused_rows[w] = w + 1 < MVEC_WORDS ? LOW_BITS : LOW_BITS & LAST_WORD_MASK;
    for (size_t c = 0; c < UNKNOWNS; c++) {
        m4_word *column = scratch->columns[c];
        const size_t row = scratch->pivot_rows[c] = (uint16_t)take_pivot(column, scratch);
        /* Adding `update` times its pivot-row entry to a column does all the row operations. */
        m4_add(&scratch->pivot, column, 0, 1);
        select_word(scratch->selector, row);
        const m4_word entry = selected_entry(column, scratch->selector, row);
        zero_bytes(scratch->update, sizeof(m4_mvec));
        m4_add_scaled(scratch->update, scratch->pivot, 1, vec_invert(entry));
        for (m4_word *later = column + MVEC_WORDS; later <= scratch->columns[UNKNOWNS];
             later += MVEC_WORDS)
            m4_add_scaled(later, scratch->update, 1, selected_entry(later, scratch->selector, row));
    }
    for (size_t c = 0; c < UNKNOWNS; c++) {
        select_word(scratch->selector, scratch->pivot_rows[c]);
        x[c] ^=
            selected_entry(scratch->columns[UNKNOWNS], scratch->selector, scratch->pivot_rows[c]);
    }
    m4_word unused = 0;
    for (size_t w = 0; w < MVEC_WORDS; w++)
        unused |= scratch->unused_rows[w];
    return ~ones_if_nonzero(unused);
}

KERNEL size_t system_solve(uint8_t *x, const uint8_t *target, const uint8_t *square,
                           const uint8_t *oil_rows, system_scratch *scratch) {
    PHASE(WHIPPING);
    m4_word *right_side = scratch->columns[UNKNOWNS];
    whip_square(right_side, target, square, scratch);
    /* Column io + c is the sum over j of z^Z[i][j] oil_rows[j][c]. */
    for (size_t i = 0; i < K; i++) {
        for (size_t c = 0; c < O; c++) {
            for (size_t j = 0; j < K; j++)
                add_shifted(scratch->wide, (const m4_word *)oil_rows + (j * O + c) * MVEC_WORDS,
                            WHIPPING_EXPONENTS[i][j]);
            reduce_into(scratch->columns[i * O + c], scratch);
        }
    }

    PHASE(ELIMINATION);
    /* A square system has one solution, wherever the search for it starts. */
    if (UNKNOWNS == M)
        zero_bytes(x, UNKNOWNS);
    for (size_t c = 0; UNKNOWNS > M && c < UNKNOWNS; c++)
        m4_add_scaled(right_side, scratch->columns[c], 1, x[c]);
    const size_t solved = eliminate(x, scratch);
    PHASE(OTHER);
    wipe(scratch, sizeof *scratch);
    return solved;
}

#endif
