/* Call every kernel on buffers of exactly the stated sizes, and compare with plain arithmetic.
 * Standard input holds q - 1 in one byte, the table of products, and the `field`. */
#include "linear.c"

#include <stdio.h>
#include <stdlib.h>

static _Alignas(WIDTH) field f;
static uint8_t times[256][256];
static size_t q;

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "wrong: %s\n", what);
        exit(1);
    }
}

static uint8_t plus(uint8_t x, uint8_t y) {
    return q % 2 ? (uint8_t)((x + y) % q) : x ^ y;
}

static uint8_t *drawn(size_t count) {
    uint8_t *data = malloc(count);
    for (size_t i = 0; i < count; i++) {
        data[i] = (uint8_t)((size_t)rand() % q);
    }
    return data;
}

static void dense(size_t rows, size_t inner, size_t columns, size_t threads) {
    uint8_t *a = drawn(rows * inner), *b = drawn(inner * columns), *c = drawn(rows * columns);
    uint8_t *before = memcpy(malloc(rows * columns), c, rows * columns);
    gf_multiply_add(&f, c, NULL, columns, a, b, NULL, columns, rows, inner, columns, 1, threads);
    for (size_t i = 0; i < rows * columns; i++) {
        for (size_t t = 0; t < inner; t++) {
            c[i] = plus(c[i], times[a[i / columns * inner + t]][b[t * columns + i % columns]]);
        }
    }
    require(memcmp(c, before, rows * columns) == 0, "dense");
    free(a), free(b), free(c), free(before);
}

/* Three blocks; the last reads what the other two write. */
static void blocks(size_t terms, size_t threads) {
    enum { ROWS = 21, TOTAL = 21 + 4 + 1 };
    const int32_t first_row[] = {0, 21, 25, TOTAL}, first_block[] = {0, 1, 2, 3};
    const int32_t after[] = {0, 0, 2};
    int32_t *inputs = malloc(3 * terms * sizeof *inputs), offsets[TOTAL], outputs[TOTAL];
    uint8_t *a = drawn(ROWS * terms), *table = drawn((8 + TOTAL) * WIDTH);
    word *words = calloc(1, gf_prepared_bytes(ROWS, terms));
    for (size_t i = 0; i < 3 * terms; i++) {
        inputs[i] = rand() % (i < 2 * terms ? 8 : 8 + 25);
    }
    for (int32_t r = 0; r < TOTAL; r++) {
        offsets[r] = r % 8, outputs[r] = 8 + r;
    }
    gf_prepare(&f, words, a, ROWS, terms);
    gf_block_products(&f, words, terms, table, inputs, first_row, offsets, outputs, first_block,
                      after, 3, threads);
    for (size_t i = 0; i < TOTAL * WIDTH; i++) {
        const size_t r = i / WIDTH, lane = i % WIDTH, block = (r >= 21) + (r >= 25);
        uint8_t sum = 0;
        for (size_t t = 0; t < terms; t++) {
            const uint8_t x = table[inputs[block * terms + t] * WIDTH + lane];
            sum = plus(sum, times[a[(r - first_row[block]) * terms + t]][x]);
        }
        require(sum == plus(table[outputs[r] * WIDTH + lane], table[offsets[r] * WIDTH + lane]),
                "blocks");
    }
    free(inputs), free(a), free(table), free(words);
}

static void sparse(void) {
    const int64_t first_entry[] = {0, 0, 3, 3};
    const int32_t columns[] = {1, 0, 1};
    uint8_t *values = drawn(3), *x = drawn(2 * WIDTH), *y = drawn(3 * WIDTH);
    gf_sparse_product(&f, y, first_entry, columns, values, x, 3, 2);
    for (size_t i = 0; i < WIDTH; i++) {
        const uint8_t twice = times[plus(values[0], values[2])][x[WIDTH + i]];
        require(!y[i] && !y[2 * WIDTH + i], "empty rows");
        require(y[WIDTH + i] == plus(twice, times[values[1]][x[i]]), "sparse");
    }
    free(values), free(x), free(y);
}

/* Each row of a matrix is the combination of the reduced rows that its pivot entries give. */
static void reduction(size_t rows, size_t width) {
    uint8_t *a = drawn(rows * width), *is_pivot = calloc(1, width);
    uint8_t *reduced = memcpy(malloc(rows * width), a, rows * width);
    gf_reduce(&f, reduced, 1, rows, width, width, width, is_pivot);
    for (size_t i = 0; i < rows * width; i++) {
        uint8_t sum = 0;
        for (size_t column = 0, rank = 0; column < width; column++) {
            if (is_pivot[column]) {
                const uint8_t x = reduced[rank++ * width + i % width];
                sum = plus(sum, times[a[i / width * width + column]][x]);
            }
        }
        require(sum == a[i], "reduction");
    }
    free(a), free(is_pivot), free(reduced);
}

int main(void) {
    q = (size_t)getchar() + 1;
    require(fread(times, sizeof times, 1, stdin) && fread(&f, sizeof f, 1, stdin), "input");
    if (f.prime != q) { /* An emulated processor may have the other byte order. */
        f.prime = __builtin_bswap16(f.prime), f.reciprocal = __builtin_bswap16(f.reciprocal);
        f.steps_per_fold = __builtin_bswap16(f.steps_per_fold);
    }
    for (size_t rows = 1; rows <= 21; rows++) {
        dense(rows, rows % 3 + 1, 62 + rows % 4, 1);
    }
    dense(3, 2 * PANEL_TERMS + 1, 130, 3);
    dense(DENSE_ROWS + 1, 5, 7, 2);
    blocks(1, 1), blocks(PANEL_TERMS, 2), blocks(2 * PANEL_TERMS + 1, 3);
    sparse();
    reduction(9, 128), reduction(70, 64);
    return 0;
}
