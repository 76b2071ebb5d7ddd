/* The one fast product: a small dense matrix times rows that lie anywhere in memory.
 *
 * A strip of the input rows is gathered into a panel that stays in the first-level cache. The
 * output is then made a tile at a time, with the tile's sums in registers. */
#pragma once
#include "field.h"

enum {
    TILE_ROWS = TILE_WORDS * WORD_ROWS,
    PANEL_STEPS = 12288 / (PARTS * WIDTH), /* A step takes WORD_TERMS input rows. */
    PANEL_TERMS = PANEL_STEPS * WORD_TERMS,
    STEPS_PER_RUN = 32,
    PREFETCHES_PER_RUN = 12,
};

typedef struct {
    uint8_t *base;
    const int32_t *index;
    size_t stride;
} row_list;

/* The rows that the next panel will gather. They are fetched a few at a time, between runs. */
typedef struct {
    row_list rows;
    size_t count;
} upcoming;

typedef bytes panel_step[VECTORS][PARTS];
typedef accumulator word_sums[VECTORS][SUMS];

KERNEL uint8_t *row_at(row_list list, size_t i) {
    return list.base + (size_t)list.index[i] * list.stride;
}

/* Words are stored by tile, then by step, then by row. */
static size_t word_count(size_t rows, size_t terms) {
    return pieces(rows, TILE_ROWS) * pieces(terms, WORD_TERMS) * TILE_WORDS;
}

static void make_words(const field *f, word *words, const uint8_t *a, size_t stride, size_t rows,
                       size_t terms, int negate) {
    const size_t steps = pieces(terms, WORD_TERMS);
    for (size_t top = 0; top < rows; top += WORD_ROWS) {
        word *next = words + top / TILE_ROWS * steps * TILE_WORDS + top % TILE_ROWS / WORD_ROWS;
        for (size_t left = 0; left < terms; left += WORD_TERMS, next += TILE_WORDS) {
            uint8_t block[2][2] = {{0}};
            for (size_t r = 0; r < WORD_ROWS && top + r < rows; r++) {
                for (size_t t = 0; t < WORD_TERMS && left + t < terms; t++) {
                    const uint8_t c = a[(top + r) * stride + left + t];
                    block[r][t] = negate ? negative(f, c) : c;
                }
            }
            *next = make_word(f, (const uint8_t (*)[2])block);
        }
    }
}

KERNEL void load_strip(bytes x[VECTORS], const uint8_t *from, size_t width) {
    uint8_t padded[WIDTH];
    if (width < WIDTH) {
        memset(padded, 0, WIDTH);
        from = memcpy(padded, from, width);
    }
    UNROLLED
    for (size_t v = 0; v < VECTORS; v++) {
        x[v] = load(from + v * sizeof(bytes));
    }
}

KERNEL void store_strip(uint8_t *to, const bytes x[VECTORS], size_t width) {
    uint8_t padded[WIDTH];
    UNROLLED
    for (size_t v = 0; v < VECTORS; v++) {
        store((width < WIDTH ? padded : to) + v * sizeof(bytes), x[v]);
    }
    if (width < WIDTH) {
        memcpy(to, padded, width);
    }
}

KERNEL void gather(const field *restrict f, panel_step *restrict panel, row_list inputs,
                   size_t terms, size_t width) {
    for (size_t t = 0; t < terms; t += WORD_TERMS, panel++) {
        bytes x0[VECTORS], x1[VECTORS];
        load_strip(x0, row_at(inputs, t), width);
        /* A missing second term has the coefficient 0, so any row will do. */
        load_strip(x1, row_at(inputs, WORD_TERMS == 1 ? t : least(t + 1, terms - 1)), width);
        UNROLLED
        for (size_t v = 0; v < VECTORS; v++) {
            split(f, x0[v], x1[v], (*panel)[v]);
        }
    }
}

/* `count` is a constant, so that the sums live in registers. */
KERNEL void tile(const field *f, word_sums *result, size_t count, const word *words,
                 const panel_step *panel, size_t steps, upcoming *next) {
    word_sums sums[TILE_WORDS] = {{{{0}}}};
    const size_t run = least(STEPS_PER_RUN, f->steps_per_fold);
    for (const panel_step *end = panel + steps; panel < end;) {
        const size_t fetched = least(next->count, PREFETCHES_PER_RUN);
        for (size_t i = 0; i < fetched; i++) {
            __builtin_prefetch(row_at(next->rows, i), 0, 2);
        }
        next->rows.index += fetched, next->count -= fetched;

        const panel_step *stop = panel + least(run, (size_t)(end - panel));
        do {
            UNROLLED
            for (size_t w = 0; w < count; w++) {
                const factor c = expand(f, words[w]);
                UNROLLED
                for (size_t v = 0; v < VECTORS; v++) {
                    accumulate(sums[w][v], (*panel)[v], c);
                }
            }
            words += TILE_WORDS;
        } while (++panel < stop);
        UNROLLED
        for (size_t i = 0; i < count * VECTORS; i++) {
            fold(f, sums[i / VECTORS][i % VECTORS]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < count * VECTORS; i++) {
        UNROLLED
        for (size_t s = 0; s < SUMS; s++) {
            result[i / VECTORS][i % VECTORS][s] = sums[i / VECTORS][i % VECTORS][s];
        }
    }
}

static __attribute__((noinline)) void any_tile(const field *f, word_sums *result, size_t count,
                                               const word *words, const panel_step *panel,
                                               size_t steps, upcoming *next) {
    UNROLLED
    for (size_t constant = 1; constant <= TILE_WORDS; constant++) {
        if (count == constant) {
            tile(f, result, constant, words, panel, steps, next);
        }
    }
}

typedef struct {
    const word *words;
    size_t words_per_tile;
    size_t rows, terms, width; /* 0 < terms <= PANEL_TERMS, and width <= WIDTH. */
    row_list inputs, offsets, outputs;
    int subtract_offsets;
} panel_job;

/* outputs = words times inputs, plus or minus offsets. An output may be its own offset. */
static void panel_product(const field *restrict f, const panel_job *restrict job, upcoming next) {
    panel_step panel[PANEL_STEPS];
    const size_t width = job->width, steps = pieces(job->terms, WORD_TERMS);
    if (width == WIDTH) {
        gather(f, panel, job->inputs, job->terms, WIDTH);
    } else {
        gather(f, panel, job->inputs, job->terms, width);
    }
    const word *words = job->words;
    for (size_t top = 0; top < job->rows; top += TILE_ROWS, words += job->words_per_tile) {
        const size_t height = least(TILE_ROWS, job->rows - top);
        for (size_t r = top; r < top + height; r++) {
            __builtin_prefetch(row_at(job->offsets, r));
            __builtin_prefetch(row_at(job->outputs, r), 1);
        }
        word_sums sums[TILE_WORDS];
        any_tile(f, sums, pieces(height, WORD_ROWS), words, (const panel_step *)panel, steps,
                 &next);
        for (size_t r = 0; r < height; r++) {
            bytes x[VECTORS];
            load_strip(x, row_at(job->offsets, top + r), width);
            UNROLLED
            for (size_t v = 0; v < VECTORS; v++) {
                const bytes sum = finish(f, sums[r / WORD_ROWS][v], r % WORD_ROWS);
                x[v] = job->subtract_offsets ? subtract(f, sum, x[v]) : add(f, sum, x[v]);
            }
            store_strip(row_at(job->outputs, top + r), x, width);
        }
    }
}
