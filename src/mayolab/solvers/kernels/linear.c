/* The solvers' dense, structured and sparse products, and elimination. field.h has the fields. */
#include "panel.h"
#include "threads.h"

enum { DENSE_ROWS = 160, SPARSE_ROWS = 1024, SPARSE_LOOK_AHEAD = 16 };

typedef struct {
    const field *f;
    row_list c, b;
    const uint8_t *a;
    size_t rows, inner, columns, parts;
    int subtract;
} dense_job;

/* Rows `first` onwards of a list. Without an index they are consecutive, and `room` numbers them.
 */
static row_list rows_from(row_list list, size_t first, size_t count, int32_t *room) {
    if (list.index) {
        return (row_list){list.base, list.index + first, list.stride};
    }
    for (size_t i = 0; i < count; i++) {
        room[i] = (int32_t)i;
    }
    return (row_list){list.base + first * list.stride, room, list.stride};
}

/* One task is DENSE_ROWS rows of one of the `parts` ranges of columns. */
static void dense_task(const void *context, size_t task) {
    const dense_job *job = context;
    const size_t top = task / job->parts * DENSE_ROWS, rows = least(DENSE_ROWS, job->rows - top);
    const size_t span = pieces(pieces(job->columns, WIDTH), job->parts) * WIDTH;
    const size_t start = task % job->parts * span, stop = least(start + span, job->columns);
    word words[(DENSE_ROWS + TILE_ROWS - 1) / TILE_ROWS * TILE_WORDS * PANEL_STEPS];
    int32_t input_room[PANEL_TERMS], output_room[DENSE_ROWS];
    const row_list outputs = rows_from(job->c, top, rows, output_room);
    for (size_t first = 0; first < job->inner && start < stop; first += PANEL_TERMS) {
        const size_t terms = least(PANEL_TERMS, job->inner - first);
        const row_list inputs = rows_from(job->b, first, terms, input_room);
        make_words(job->f, words, job->a + top * job->inner + first, job->inner, rows, terms,
                   job->subtract);
        panel_job panel = {words, word_count(1, terms), rows, terms, 0, inputs, outputs, outputs,
                           0};
        for (size_t left = start; left < stop; left += WIDTH) {
            panel.width = least(WIDTH, stop - left);
            panel.inputs.base = inputs.base + left;
            panel.outputs.base = panel.offsets.base = outputs.base + left;
            upcoming next = {panel.inputs, left + WIDTH < stop ? terms : 0};
            next.rows.base += panel.width;
            panel_product(job->f, &panel, next);
        }
    }
}

/* c += a b, or c -= a b. Row i of b starts at b + b_index[i] b_stride, and likewise for c; a null
 * index counts from 0. The rows of c must overlap neither each other nor those of b. */
void gf_multiply_add(const field *f, uint8_t *c, const int32_t *c_index, size_t c_stride,
                     const uint8_t *a, uint8_t *b, const int32_t *b_index, size_t b_stride,
                     size_t rows, size_t inner, size_t columns, size_t subtract, size_t threads) {
    const dense_job job = {
        f,       {c, c_index, c_stride}, {b, b_index, b_stride}, a, rows, inner, columns,
        threads, subtract != 0};
    task_list tasks = {dense_task, &job, pieces(rows, DENSE_ROWS) * job.parts, NULL, 0, 0};
    run_tasks(&tasks, threads);
}

size_t gf_prepared_bytes(size_t rows, size_t terms) {
    return word_count(rows, terms) * sizeof(word);
}

/* Put a matrix in the form that gf_block_products takes. */
void gf_prepare(const field *f, word *words, const uint8_t *a, size_t rows, size_t terms) {
    make_words(f, words, a, terms, rows, terms, 0);
}

typedef struct {
    const field *f;
    const word *words;
    size_t terms;
    uint8_t *table;
    const int32_t *inputs, *first_row, *offsets, *outputs, *first_block;
} blocks_job;

static void blocks_task(const void *context, size_t task) {
    const blocks_job *job = context;
    const size_t terms = job->terms, stop = (size_t)job->first_block[task + 1];
    /* Panels of equal length, so that the last is not too short to hide the next one's loads. */
    const size_t length =
        pieces(pieces(terms, WORD_TERMS), pieces(terms, PANEL_TERMS)) * WORD_TERMS;
    for (size_t block = (size_t)job->first_block[task]; block < stop; block++) {
        const size_t top = (size_t)job->first_row[block];
        const row_list outputs = {job->table, job->outputs + top, WIDTH};
        const row_list offsets = {job->table, job->offsets + top, WIDTH};
        for (size_t first = 0; first < terms; first += length) {
            const size_t start = block * terms + first, count = least(length, terms - first);
            const panel_job panel = {
                .words = job->words + first / WORD_TERMS * TILE_WORDS,
                .words_per_tile = word_count(1, terms),
                .rows = (size_t)job->first_row[block + 1] - top,
                .terms = count,
                .width = WIDTH,
                .inputs = {job->table, job->inputs + start, WIDTH},
                .offsets = first ? outputs : offsets,
                .outputs = outputs,
                .subtract_offsets = first == 0,
            };
            const upcoming next = {{job->table, job->inputs + start + count, WIDTH},
                                   least(length, stop * terms - start - count)};
            panel_product(job->f, &panel, next);
        }
    }
}

/* Apply one prepared matrix A, with terms > 0 columns, to many sets of rows of a table of strips.
 *
 * Block b has the rows r = first_row[b] + i below first_row[b + 1], and sets
 *     table[outputs[r]] = sum over t of A[i][t] table[inputs[b][t]], less table[offsets[r]].
 * Task j is the blocks from first_block[j] to first_block[j + 1]; `after` is as in threads.h. */
void gf_block_products(const field *f, const word *words, size_t terms, uint8_t *table,
                       const int32_t *inputs, const int32_t *first_row, const int32_t *offsets,
                       const int32_t *outputs, const int32_t *first_block, const int32_t *after,
                       size_t task_count, size_t threads) {
    const blocks_job job = {f,         words,   terms,   table,      inputs,
                            first_row, offsets, outputs, first_block};
    task_list tasks = {blocks_task, &job, task_count, after, 0, 0};
    run_tasks(&tasks, threads);
}

typedef struct {
    const field *f;
    uint8_t *result;
    const uint8_t *strips, *values;
    const int64_t *first_entry;
    const int32_t *columns;
    size_t rows;
} sparse_job;

static void sparse_task(const void *context, size_t task) {
    const sparse_job job = *(const sparse_job *)context;
    const size_t stop = least((task + 1) * SPARSE_ROWS, job.rows);
    const size_t entries = (size_t)job.first_entry[stop];
    for (size_t row = task * SPARSE_ROWS; row < stop; row++) {
        bytes sum[VECTORS] = {{0}};
        for (size_t i = (size_t)job.first_entry[row]; i < (size_t)job.first_entry[row + 1]; i++) {
            const size_t later = least(i + SPARSE_LOOK_AHEAD, entries - 1);
            __builtin_prefetch(job.strips + (size_t)job.columns[later] * WIDTH);
            const uint8_t *strip = job.strips + (size_t)job.columns[i] * WIDTH;
            const scalar c = make_scalar(job.f, job.values[i]);
            UNROLLED
            for (size_t v = 0; v < VECTORS; v++) {
                sum[v] = add(job.f, sum[v], scaled(c, load(strip + v * sizeof(bytes))));
            }
        }
        store_strip(job.result + row * WIDTH, sum, WIDTH);
    }
}

/* result = a matrix in compressed sparse rows, times a matrix of WIDTH columns. */
void gf_sparse_product(const field *f, uint8_t *result, const int64_t *first_entry,
                       const int32_t *columns, const uint8_t *values, const uint8_t *strips,
                       size_t rows, size_t threads) {
    const sparse_job job = {f, result, strips, values, first_entry, columns, rows};
    task_list tasks = {sparse_task, &job, pieces(rows, SPARSE_ROWS), NULL, 0, 0};
    run_tasks(&tasks, threads);
}

KERNEL void add_multiple(const field *restrict f, uint8_t *restrict row, uint8_t c,
                         const uint8_t *restrict other, size_t start, size_t width) {
    const scalar s = make_scalar(f, c);
    for (size_t i = start; i < width; i += sizeof(bytes)) {
        store(row + i, add(f, load(row + i), scaled(s, load(other + i))));
    }
}

/* Make `pivot` start with 1 in `column`, and clear that column in the other rows. */
static uint64_t clear_column(const field *f, uint8_t *matrix, size_t rows, size_t width,
                             uint8_t *pivot, size_t column) {
    const size_t start = column / sizeof(bytes) * sizeof(bytes);
    const scalar inverse = make_scalar(f, f->inverse[pivot[column]]);
    uint64_t rows_changed = 1;
    for (size_t i = start; i < width; i += sizeof(bytes)) {
        store(pivot + i, scaled(inverse, load(pivot + i)));
    }
    for (uint8_t *row = matrix; row < matrix + rows * width; row += width) {
        if (row != pivot) {
            rows_changed += row[column] != 0;
            add_multiple(f, row, negative(f, row[column]), pivot, start, width);
        }
    }
    return rows_changed;
}

/* Bring `count` matrices with padded rows to reduced echelon form in their first `columns` columns.
 *
 * Sets is_pivot[matrix][column] for each pivot, and returns the multiplications that the same steps
 * take on rows of `length` elements. */
uint64_t gf_reduce(const field *f, uint8_t *matrices, size_t count, size_t rows, size_t width,
                   size_t length, size_t columns, uint8_t *is_pivot) {
    uint64_t multiplications = 0;
    for (size_t index = 0; index < count; index++) {
        uint8_t *matrix = matrices + index * rows * width;
        size_t rank = 0;
        for (size_t column = 0; column < columns && rank < rows; column++) {
            size_t found = rank;
            while (found < rows && matrix[found * width + column] == 0) {
                found++;
            }
            if (found == rows) {
                continue;
            }
            uint8_t *pivot = matrix + rank++ * width;
            if (pivot[column] == 0) {
                add_multiple(f, pivot, 1, matrix + found * width, 0, width);
            }
            multiplications +=
                clear_column(f, matrix, rows, width, pivot, column) * (length - column);
            is_pivot[index * columns + column] = 1;
        }
    }
    return multiplications;
}
