/* The products with the public matrices on the Cortex-M4, one row at a time.
 *
 * Row r of P1 is made, multiplied by the secret vectors, folded into the results and dropped, so no
 * public matrix, and no product as large as one, is ever stored. */
#ifndef MAYOLAB_M4_PRODUCTS_H
#define MAYOLAB_M4_PRODUCTS_H

#include "m4rm.h"

#define WHOLE_WORDS (MVEC_BYTES % 4 == 0)
#define P3_MVECS (O * (O + 1) / 2)
#define SIGNING_TABLE_WORDS MAX(TABLE_WORDS(K, V), TABLE_WORDS(K + O, V))
#define FIELD_SIZE (1 << FIELD_BITS)
/* Verification sorts terms into one accumulator for each value of their public factor. */
#define ACCUMULATES (K == 1 || FIELD_SIZE * K * K * sizeof(m4_mvec) <= TABLE_BUDGET_BYTES)

typedef struct {
    m4rm rows;
    union {
        struct {
            m4_word tables[TABLE_WORDS(O, V)];
            m4_mvec p3[WHOLE_WORDS ? 1 : P3_MVECS];
            ALIGNED uint8_t entry[SOURCE_BUFFER_BYTES(MVEC_BYTES)];
        } keys;
        struct {
            m4_word tables[SIGNING_TABLE_WORDS];
            m4_mvec oil_side[O][K];
        } signing;
        struct {
            m4_word tables[K == 1 ? 1 : TABLE_WORDS(K, N)];
            m4_mvec accumulators[ACCUMULATES ? FIELD_SIZE * K * K : 1];
        } verifying;
    };
} products_scratch;

/* sums += `count` consecutive m-vectors of a matrix, from the one numbered `first` on. */
KERNEL void add_from(m4_mvec *sums, const source *matrix, size_t first, size_t count, m4rm *rows) {
    for (size_t run; count > 0; sums += run, first += run, count -= run) {
        run = MIN(count, RUN_COLUMNS(TABLE_BUDGET_BYTES > 0));
        m4_add(sums, source_read(matrix, first * MVEC_BYTES, run * MVEC_BYTES, rows->buffer),
               MVEC_BYTES, run);
    }
}

INLINE void write_without_gaps(uint8_t *out, m4_mvec *mvecs, size_t count) {
    for (size_t i = 0; i < count; i++)
        copy_bytes(out + i * MVEC_BYTES, mvecs[i], MVEC_BYTES);
    if (KEYS_NEED_CONVERSION)
        planes_from_nibbles(out, count * MVEC_BYTES);
}

/* Adds the products of column r of P1, which is in memory whenever L is wanted. */
INLINE void add_p1_column(const source *p1, size_t r, products_scratch *scratch) {
    m4rm *rows = &scratch->rows;
    for (size_t first = 0, count; first <= r; first += count) {
        count = run_length(rows, first, r + 1 - first);
        for (size_t i = 0; i < count; i++) {
            const size_t offset = triangle_offset(V, first + i) + (r - first - i) * MVEC_BYTES;
            copy_bytes(rows->buffer + i * MVEC_BYTES,
                       source_read(p1, offset, MVEC_BYTES, scratch->keys.entry), MVEC_BYTES);
        }
        m4rm_add_run(rows, rows->buffer, first, count);
    }
}

/* upper += Upper(u^T row), where u is row r of O. */
INLINE void add_to_upper(uint8_t *upper, const vinegar_part *oil, size_t r, m4_mvec *row) {
    for (size_t i = 0; i < O; i++) {
        m4_add_scaled(upper, row[i], O - i, oil[i][r]);
        upper += sizeof(m4_mvec);
        for (size_t j = i + 1; j < O; j++, upper += sizeof(m4_mvec))
            m4_add_scaled(upper, row[i], 1, oil[j][r]);
    }
}

/* With F = P1 O + P2: P3 = Upper(O^T F) and L = F + P1^T O. */
KERNEL void products_for_keys(uint8_t *p3, uint8_t *l, const source *p1, const source *p2,
                              const vinegar_part *oil, products_scratch *scratch) {
    PHASE(PRODUCTS);
    m4rm *rows = &scratch->rows;
    m4rm_start(rows, O, V, scratch->keys.tables);
    for (size_t c = 0; c < O; c++)
        m4rm_set(rows, c, 0, oil[c], V);
    m4rm_prepare(rows);

    uint8_t *upper = WHOLE_WORDS ? p3 : (uint8_t *)scratch->keys.p3;
    if (p3)
        zero_bytes(upper, P3_MVECS * sizeof(m4_mvec));
    for (size_t r = 0; r < V; r++) {
        m4rm_start_row(rows);
        m4rm_add(rows, p1, triangle_offset(V, r), r, V);
        m4_mvec *f = m4rm_finish_row(rows);
        add_from(f, p2, r * O, O, rows);
        if (p3)
            add_to_upper(upper, oil, r, f);
        if (l) {
            uint8_t *l_row = l + r * O * MVEC_BYTES;
            write_without_gaps(l_row, f, O);
            m4rm_start_row(rows);
            add_p1_column(p1, r, scratch);
            m4_mvec *sum = m4rm_finish_row(rows);
            const source written = source_in_memory(l_row, O * MVEC_BYTES, 0);
            add_from(sum, &written, 0, O, rows);
            write_without_gaps(l_row, sum, O);
        }
    }
    if (p3 && !WHOLE_WORDS)
        write_without_gaps(p3, scratch->keys.p3, P3_MVECS);
    else if (p3 && KEYS_NEED_CONVERSION)
        planes_from_nibbles(p3, P3_BYTES);
    PHASE(OTHER);
    m4rm_wipe(rows);
    wipe(scratch->keys.p3, sizeof scratch->keys.p3); /* Its lanes past m are not public. */
}

/* From a compact key, V L = V (P1 O + P2) + (O^T P1 V^T)^T, so L is never formed. Round 3's
 * lambda_r is added to entry (r, 0) of P1 V^T, which enters both the square and V L. */
KERNEL void products_for_signing(uint8_t *square_bytes, uint8_t *oil_row_bytes, const source *p1,
                                 const source *p2_or_l, bool is_l, const source *lambda,
                                 const vinegar_part *vinegar, const vinegar_part *oil,
                                 products_scratch *scratch) {
    PHASE(PRODUCTS);
    m4_mvec(*square)[K] = (void *)square_bytes, (*oil_rows)[O] = (void *)oil_row_bytes;
    m4_mvec(*oil_side)[K] = scratch->signing.oil_side;
    m4rm *rows = &scratch->rows;
    m4rm_start(rows, is_l ? K : K + O, V, scratch->signing.tables);
    for (size_t j = 0; j < rows->vectors; j++)
        m4rm_set(rows, j, 0, j < K ? vinegar[j] : oil[j - K], V);
    m4rm_prepare(rows);
    zero_bytes(square, K * sizeof *square);
    zero_bytes(oil_rows, K * sizeof *oil_rows);
    zero_bytes(oil_side, O * sizeof *oil_side);

    for (size_t r = 0; r < V; r++) {
        m4rm_start_row(rows);
        m4rm_add(rows, p1, triangle_offset(V, r), r, V);
        m4_mvec *by_vinegar = m4rm_finish_row(rows), *by_oil = by_vinegar + K;
        if (LINEAR_TERM && is_l) {
            zero_bytes(by_oil, sizeof(m4_mvec));
            add_from(by_oil, lambda, r, 1, rows);
            m4_add(by_vinegar, by_oil, 0, 1);
            for (size_t c = 0; c < O; c++)
                m4_add_scaled(oil_side[c], by_oil, 1, oil[c][r]);
        } else if (LINEAR_TERM) {
            add_from(by_vinegar, lambda, r, 1, rows);
        }
        const void *right = by_oil;
        if (is_l && WHOLE_WORDS && !KEYS_NEED_CONVERSION) {
            right = p2_or_l->memory + p2_or_l->offset + r * O * MVEC_BYTES;
        } else {
            if (is_l)
                zero_bytes(by_oil, O * sizeof(m4_mvec));
            add_from(by_oil, p2_or_l, r * O, O, rows);
        }
        for (size_t i = 0; i < K; i++) {
            m4_add_scaled(square[i], by_vinegar, K, vinegar[i][r]);
            m4_add_scaled(oil_rows[i], right, O, vinegar[i][r]);
        }
        for (size_t c = 0; !is_l && c < O; c++)
            m4_add_scaled(oil_side[c], by_vinegar, K, oil[c][r]);
    }
    for (size_t i = 0; i < K; i++)
        m4_add(oil_rows[i], oil_side[0][i], sizeof *oil_side, O);
    if (LINEAR_TERM)
        add_from(oil_rows[0], lambda, V, O, rows);
    PHASE(OTHER);
    m4rm_wipe(rows);
    wipe(oil_side, O * sizeof *oil_side);
}

/* result += the sum of a times accumulator a, each of `count` m-vectors. The top bit of a is split
 * off by additions alone, so there is one multiplication for each bit. */
KERNEL void weigh_accumulators(m4_mvec *result, m4_mvec *accumulators, size_t count) {
    for (size_t half = FIELD_SIZE / 2; half > 0; half /= 2) {
        m4_mvec *top = accumulators + half * count;
        for (size_t a = 1; a < half; a++) {
            m4_add(accumulators + a * count, top + a * count, sizeof(m4_mvec), count);
            m4_add(top, top + a * count, sizeof(m4_mvec), count);
        }
        m4_add_scaled(result, top, count, half);
    }
}

/* With one vector s, entry (r, c) goes straight to the accumulator of s_r s_c. `factors` holds
 * those products for the `count` entries at `offset`. */
KERNEL void accumulate_entries(const source *matrix, size_t offset, const uint8_t *factors,
                               size_t count, products_scratch *scratch) {
    for (size_t run; count > 0; offset += run * MVEC_BYTES, factors += run, count -= run) {
        run = MIN(count, RUN_COLUMNS(TABLE_BUDGET_BYTES > 0));
        const uint8_t *entry = source_read(matrix, offset, run * MVEC_BYTES, scratch->rows.buffer);
        m4_scatter(scratch->verifying.accumulators, entry, factors, run);
    }
}

INLINE void accumulate_one_vector(const source *p1, const source *p2, const source *p3,
                                  const source *lambda, const uint8_t *vinegar, const uint8_t *oil,
                                  products_scratch *scratch) {
    /* s, one element a byte, in as many whole m-vectors as it takes. */
    enum { PARTS = DIV_UP(N, sizeof(m4_mvec)) };
    uint8_t s[PARTS * sizeof(m4_mvec)] = {0}, factors[sizeof s];
    copy_bytes(s, vinegar, V);
    copy_bytes(s + V, oil, O);
    for (size_t r = 0; r < N; r++) {
        zero_bytes(factors, sizeof factors);
        m4_add_scaled(factors, s, PARTS, s[r]);
        if (r < V) {
            accumulate_entries(p1, triangle_offset(V, r), factors + r, V - r, scratch);
            accumulate_entries(p2, r * O * MVEC_BYTES, factors + V, O, scratch);
        } else {
            accumulate_entries(p3, triangle_offset(O, r - V), factors + r, N - r, scratch);
        }
    }
    if (LINEAR_TERM)
        accumulate_entries(lambda, 0, s, N, scratch);
}

/* Row r of P S^T, with round 3's lambda_r added to its first entry. */
INLINE m4_mvec *row_times_signature(const source *p1, const source *p2, const source *p3,
                                    const source *lambda, size_t r, m4rm *rows) {
    m4rm_start_row(rows);
    if (r < V) {
        m4rm_add(rows, p1, triangle_offset(V, r), r, V);
        m4rm_add(rows, p2, r * O * MVEC_BYTES, V, N);
    } else {
        m4rm_add(rows, p3, triangle_offset(O, r - V), r, N);
    }
    m4_mvec *row = m4rm_finish_row(rows);
    if (LINEAR_TERM)
        add_from(row, lambda, r, 1, rows);
    return row;
}

KERNEL void products_for_verifying(uint8_t *square_bytes, const source *p1, const source *p2,
                                   const source *p3, const source *lambda,
                                   const vinegar_part *vinegar, const oil_part *oil_parts,
                                   products_scratch *scratch) {
    PHASE(PRODUCTS);
    m4_mvec *square = (void *)square_bytes, *accumulators = scratch->verifying.accumulators;
    zero_bytes(square, K * K * sizeof(m4_mvec));
    zero_bytes(accumulators, sizeof scratch->verifying.accumulators);
    if (K == 1) {
        accumulate_one_vector(p1, p2, p3, lambda, vinegar[0], oil_parts[0], scratch);
    } else {
        m4rm *rows = &scratch->rows;
        m4rm_start(rows, K, N, scratch->verifying.tables);
        for (size_t i = 0; i < K; i++) {
            m4rm_set(rows, i, 0, vinegar[i], V);
            m4rm_set(rows, i, V, oil_parts[i], O);
        }
        m4rm_prepare(rows);
        for (size_t r = 0; r < N; r++) {
            m4_mvec *row = row_times_signature(p1, p2, p3, lambda, r, rows);
            for (size_t i = 0; i < K; i++) {
                const uint8_t factor = r < V ? vinegar[i][r] : oil_parts[i][r - V];
                if (factor && ACCUMULATES)
                    m4_add(accumulators + (factor * K + i) * K, row, sizeof(m4_mvec), K);
                else if (factor)
                    m4_add_scaled(square + i * K, row, K, factor);
            }
        }
    }
    if (ACCUMULATES)
        weigh_accumulators(square, accumulators, K * K);
    PHASE(OTHER);
}

#endif
