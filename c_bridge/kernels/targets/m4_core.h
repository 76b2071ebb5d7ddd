/* What `m4` and `m4-small` share: the units that they replace, and arithmetic on packed words. */
#ifndef MAYOLAB_M4_CORE_H
#define MAYOLAB_M4_CORE_H

#include "word.h"

#define UNIT_AES "targets/m4_aes.h"
#define UNIT_PRODUCTS "targets/m4_products.h"
#define UNIT_SYSTEM "targets/m4_system.h"
#define STACK_WIPE_BYTES 1536

_Static_assert(VEC_BYTES == 4 && !IS_BIG_ENDIAN, "this target needs a little-endian 32-bit Arm");

#define WORD_ELEMENTS (32 / FIELD_BITS)
#define MVEC_WORDS DIV_UP(MVEC_BYTES, 4)
#define LAST_WORD_BITS (M * FIELD_BITS - 32 * (MVEC_WORDS - 1))
#define LAST_WORD_MASK (0xffffffffu >> (32 - LAST_WORD_BITS))
#define RESULT_MVEC_BYTES (4 * MVEC_WORDS)
#define ELEMENT_MASK ((1u << FIELD_BITS) - 1)
#define LOW_BITS (0xffffffffu / ELEMENT_MASK) /* Bit 0 of each element of a word. */
/* The most tables that one call of an m4_look_up function goes through. */
#define RUN_TABLES 32

typedef uint32_t __attribute__((may_alias)) m4_word;
/* An m-vector in whole words. The lanes past m hold anything. */
typedef m4_word m4_mvec[MVEC_WORDS];

#define AS_TEXT(text) #text
#define FOR_ASSEMBLER(name) ".equ ." #name ", " EXPANDED_TEXT(name) "\n"
#define EXPANDED_TEXT(macro) AS_TEXT(macro)

/* clang-format off */
__asm__(FOR_ASSEMBLER(FIELD_BITS) FOR_ASSEMBLER(MVEC_WORDS) FOR_ASSEMBLER(RUN_TABLES)
        FOR_ASSEMBLER(MVEC_BYTES) FOR_ASSEMBLER(AES_ROUNDS)
        ".include \"targets/m4_linear.S\"\n"
        ".include \"targets/m4_aes.S\"\n");
/* clang-format on */

/* sums[i] += scalar * terms[i] for `count` >= 1 m-vectors of any alignment, in constant time. */
void m4_add_scaled(void *sums, const void *terms, size_t count, uint32_t scalar);

/* sums[i] += the `count` >= 1 m-vectors that start `stride` bytes apart at `terms`. */
void m4_add(m4_mvec *sums, const void *terms, size_t stride, size_t count);

/* sums[factors[i]] += m-vector i of the `count` >= 1 at `terms`, which lie without gaps. */
void m4_scatter(m4_mvec *sums, const void *terms, const uint8_t *factors, size_t count);

INLINE m4_word times_x(m4_word elements) {
    m4_word top = elements >> (FIELD_BITS - 1) & LOW_BITS;
    return (elements ^ top << (FIELD_BITS - 1)) << 1 ^ top * (FIELD_MODULUS & ELEMENT_MASK);
}

#endif
