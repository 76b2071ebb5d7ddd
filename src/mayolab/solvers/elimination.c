/* Row operations over GF(16) or GF(256), one element to a byte, for the attacks.
 *
 * All data here is public, so nothing is constant-time. Multiplication by a scalar is a linear map
 * on bytes, given in tables, so the same code serves both fields. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    BLOCK = 64,       /* Padded rows are a whole number of blocks. */
    STRIP = 256,      /* This many sums stay in registers. */
    PANEL_ROWS = 128, /* A panel of strips fits the first-level cache. */
};

typedef struct {
    uint8_t low[256][16], high[256][16]; /* A scalar's products with each low and high nibble. */
    uint64_t bit_matrix[256];            /* The same map, as GF2P8AFFINEQB takes it. */
    uint8_t inverse[256];
} field;

#if defined(__GFNI__) && defined(__AVX512BW__)
#include <immintrin.h>
typedef __m512i lanes;
static inline lanes scaled(const field *f, uint8_t c, lanes x) {
    return _mm512_gf2p8affine_epi64_epi8(x, _mm512_set1_epi64((long long)f->bit_matrix[c]), 0);
}
#elif defined(__AVX2__)
#include <immintrin.h>
typedef __m256i lanes;
static inline lanes look_up(const uint8_t *table, lanes nibbles) {
    lanes entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return _mm256_shuffle_epi8(entries, nibbles & _mm256_set1_epi8(15));
}
static inline lanes scaled(const field *f, uint8_t c, lanes x) {
    return look_up(f->low[c], x) ^ look_up(f->high[c], _mm256_srli_epi16(x, 4));
}
#elif defined(__aarch64__)
#include <arm_neon.h>
typedef uint8x16_t lanes;
static inline lanes scaled(const field *f, uint8_t c, lanes x) {
    return vqtbl1q_u8(vld1q_u8(f->low[c]), x & vdupq_n_u8(15)) ^
           vqtbl1q_u8(vld1q_u8(f->high[c]), vshrq_n_u8(x, 4));
}
#else
typedef uint64_t lanes;
static inline lanes scaled(const field *f, uint8_t c, lanes x) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    lanes sum = 0;
    for (int bit = 0; bit < 4; bit++) {
        sum ^= (x >> bit & ones) * f->low[c][1 << bit];
        sum ^= (x >> (bit + 4) & ones) * f->high[c][1 << bit];
    }
    return sum;
}
#endif

static inline lanes load(const uint8_t *from) {
    lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

static inline void store(uint8_t *to, lanes x) {
    memcpy(to, &x, sizeof x);
}

static inline size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* out = the sum of scalars[t] times the bytes at rows + offsets[t]. `bytes` is a constant. */
static inline __attribute__((always_inline)) void sum_rows(const field *f, uint8_t *out,
                                                           size_t bytes, const uint8_t *rows,
                                                           const size_t *offsets,
                                                           const uint8_t *scalars, size_t terms) {
    lanes sums[STRIP / sizeof(lanes)];
    const size_t count = bytes / sizeof(lanes);
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        sums[i] = (lanes){0};
    }
    for (size_t t = 0; t < terms; t++) {
#pragma GCC unroll 16
        for (size_t i = 0; i < count; i++) {
            sums[i] ^= scaled(f, scalars[t], load(rows + offsets[t] + i * sizeof(lanes)));
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        store(out + i * sizeof(lanes), sums[i]);
    }
}

/* As sum_rows, for any whole number of blocks. */
static void combine(const field *f, uint8_t *out, size_t bytes, const uint8_t *rows,
                    const size_t *offsets, const uint8_t *scalars, size_t terms) {
    size_t done = 0;
    for (; done + STRIP <= bytes; done += STRIP) {
        sum_rows(f, out + done, STRIP, rows + done, offsets, scalars, terms);
    }
    for (; done < bytes; done += BLOCK) {
        sum_rows(f, out + done, BLOCK, rows + done, offsets, scalars, terms);
    }
}

static inline void add_bytes(uint8_t *to, const uint8_t *from, size_t bytes) {
    size_t i = 0;
    for (; i + sizeof(lanes) <= bytes; i += sizeof(lanes)) {
        store(to + i, load(to + i) ^ load(from + i));
    }
    for (; i < bytes; i++) {
        to[i] ^= from[i];
    }
}

/* c += a b. Each matrix is stored row by row, without padding. */
void gf_multiply_add(const field *f, uint8_t *c, const uint8_t *a, const uint8_t *b, size_t rows,
                     size_t inner, size_t columns) {
    _Alignas(BLOCK) uint8_t panel[PANEL_ROWS * STRIP], sum[STRIP];
    size_t offsets[PANEL_ROWS];
    for (size_t t = 0; t < PANEL_ROWS; t++) {
        offsets[t] = t * STRIP;
    }
    for (size_t left = 0; left < columns; left += STRIP) {
        const size_t width = least(STRIP, columns - left);
        const size_t padded = (width + BLOCK - 1) / BLOCK * BLOCK;
        for (size_t top = 0; top < inner; top += PANEL_ROWS) {
            const size_t height = least(PANEL_ROWS, inner - top);
            for (size_t t = 0; t < height; t++) {
                memcpy(panel + offsets[t], b + (top + t) * columns + left, width);
                memset(panel + offsets[t] + width, 0, padded - width);
            }
            for (size_t r = 0; r < rows; r++) {
                combine(f, sum, padded, panel, offsets, a + r * inner + top, height);
                add_bytes(c + r * columns + left, sum, width);
            }
        }
    }
}

/* Rows of a Macaulay matrix times a table with padded rows, written back into the table.
 *
 * Each of `steps` is (target, multiplier, equation), and they are taken in order. Equation e has
 * coefficients[e][t] at the quadratic monomial terms[e][t], and products[multiplier][monomial] is
 * the table's row for their product. `offsets` is room for `weight` values. */
void gf_substitute(const field *f, uint8_t *table, size_t width, const int32_t *steps, size_t count,
                   const int32_t *products, size_t monomials, const int32_t *terms,
                   const uint8_t *coefficients, size_t weight, size_t *offsets) {
    for (const int32_t *step = steps; step < steps + 3 * count; step += 3) {
        const int32_t *product = products + (size_t)step[1] * monomials;
        const size_t first = (size_t)step[2] * weight;
        for (size_t t = 0; t < weight; t++) {
            offsets[t] = (size_t)product[terms[first + t]] * width;
        }
        combine(f, table + (size_t)step[0] * width, width, table, offsets, coefficients + first,
                weight);
    }
}

/* Make `pivot` start with 1 in `column`, and clear that column in the other rows. */
static uint64_t clear_column(const field *f, uint8_t *matrix, size_t rows, size_t width,
                             uint8_t *pivot, size_t column) {
    const size_t start = column / BLOCK * BLOCK;
    const uint8_t inverse = f->inverse[pivot[column]];
    uint64_t rows_changed = 1;
    for (size_t i = start; i < width; i += sizeof(lanes)) {
        store(pivot + i, scaled(f, inverse, load(pivot + i)));
    }
    for (uint8_t *row = matrix; row < matrix + rows * width; row += width) {
        const uint8_t factor = row == pivot ? 0 : row[column];
        for (size_t i = start; i < width; i += sizeof(lanes)) {
            store(row + i, load(row + i) ^ scaled(f, factor, load(pivot + i)));
        }
        rows_changed += factor != 0;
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
                add_bytes(pivot, matrix + found * width, width);
            }
            multiplications +=
                clear_column(f, matrix, rows, width, pivot, column) * (length - column);
            is_pivot[index * columns + column] = 1;
        }
    }
    return multiplications;
}
