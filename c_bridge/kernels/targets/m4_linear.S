/* The inner loops of the Cortex-M4's linear algebra. m4_core.h includes this file, and
   defines the constants whose names start with a dot. */
    .syntax unified
    .thumb

.macro begin name
    .pushsection .text.\name, "ax", %progbits
    .type \name, %function
    .balign 4
\name:
.endm

.macro finish name
    .size \name, . - \name
    .popsection
.endm

/* sum += one bit of each element of `term`, times that multiple of the scalar. The products are as
   wide as the elements, so nothing carries, and a multiplication always takes one cycle. */
.macro add_plane sum, term, bit, multiple
    .if \bit
    and.w r12, lr, \term, lsr #\bit
    .else
    and.w r12, lr, \term
    .endif
    mul r12, r12, \multiple
    eor.w \sum, \sum, r12
.endm

.macro add_product sum, term, multiples:vararg
    .set .Lbit, 0
    .irp multiple, \multiples
    add_plane \sum, \term, .Lbit, \multiple
    .set .Lbit, .Lbit + 1
    .endr
.endm

/* In GF(256), with the modulus in lr. */
.macro times_x to, from
    lsr.w r12, \from, #7
    mul r12, r12, lr
    eor.w \to, r12, \from, lsl #1
.endm

/* void m4_add_scaled(void *sums, const void *terms, size_t count, uint32_t scalar) */
begin m4_add_scaled
.if .FIELD_BITS == 4
    push.w {r4-r10, lr}
    /* The scalar times 1, x, x^2 and x^3, a byte each, are reduced together. */
    add.w r3, r3, r3, lsl #9
    add.w r3, r3, r3, lsl #18
    and.w r4, r3, #0x70707070
    eor.w r3, r3, r4, lsr #4
    eor.w r3, r3, r4, lsr #3
    ubfx r4, r3, #8, #4
    ubfx r5, r3, #16, #4
    ubfx r6, r3, #24, #4
    and.w r3, r3, #15
    mov.w lr, #0x11111111
1:
    .rept .MVEC_WORDS / 2
    ldr.w r7, [r1], #4
    ldr.w r9, [r0]
    ldr.w r8, [r1], #4
    ldr.w r10, [r0, #4]
    add_product r9, r7, r3, r4, r5, r6
    add_product r10, r8, r3, r4, r5, r6
    str.w r10, [r0, #4]
    str.w r9, [r0], #8
    .endr
    .if .MVEC_WORDS % 2
    ldr.w r7, [r1], #4
    ldr.w r9, [r0]
    add_product r9, r7, r3, r4, r5, r6
    str.w r9, [r0], #4
    .endif
    subs.w r2, r2, #1
    bne.w 1b
    pop.w {r4-r10, pc}
.else
    push.w {r2, r4-r11, lr}
    movw lr, #0x11b
    times_x r4, r3
    times_x r5, r4
    times_x r6, r5
    times_x r7, r6
    times_x r8, r7
    times_x r9, r8
    times_x r10, r9
    mov.w lr, #0x01010101
1:
    .rept .MVEC_WORDS
    ldr.w r2, [r1], #4
    ldr.w r11, [r0]
    add_product r11, r2, r3, r4, r5, r6, r7, r8, r9, r10
    str.w r11, [r0], #4
    .endr
    ldr.w r2, [sp]
    subs.w r2, r2, #1
    str.w r2, [sp]
    bne.w 1b
    pop.w {r2, r4-r11, pc}
.endif
finish m4_add_scaled

/* `count` <= 4 words at r12 + `at` += those at r1 + `at`. */
.macro add_words at, count
    .irp i, 4, 5, 6, 7
    .if \i - 4 < \count
    ldr.w r\i, [r12, #\at + 4 * (\i - 4)]
    .endif
    .endr
    .irp i, 8, 9, 10, 11
    .if \i - 8 < \count
    ldr.w r\i, [r1, #\at + 4 * (\i - 8)]
    .endif
    .endr
    eor.w r4, r4, r8
    .if \count > 1
    eor.w r5, r5, r9
    .endif
    .if \count > 2
    eor.w r6, r6, r10
    .endif
    .if \count > 3
    eor.w r7, r7, r11
    .endif
    .irp i, 4, 5, 6, 7
    .if \i - 4 < \count
    str.w r\i, [r12, #\at + 4 * (\i - 4)]
    .endif
    .endr
.endm

.macro add_mvec
    .set .Lat, 0
    .rept .MVEC_WORDS / 4
    add_words .Lat, 4
    .set .Lat, .Lat + 16
    .endr
    .if .MVEC_WORDS % 4
    add_words .Lat, (.MVEC_WORDS % 4)
    .endif
.endm

/* void m4_add(m4_mvec *sums, const void *terms, size_t stride, size_t count) */
begin m4_add
    push.w {r4-r11, lr}
    mov.w r12, r0
1:  add_mvec
    addw r12, r12, #4 * .MVEC_WORDS
    add.w r1, r1, r2
    subs.w r3, r3, #1
    bne.w 1b
    pop.w {r4-r11, pc}
finish m4_add

/* void m4_scatter(m4_mvec *sums, const void *terms, const uint8_t *factors, size_t count) */
begin m4_scatter
    push.w {r4-r11, lr}
    movw lr, #4 * .MVEC_WORDS
1:  ldrb r12, [r2], #1
    mla r12, r12, lr, r0
    subs.w r3, r3, #1
    add_mvec
    addw r1, r1, #.MVEC_BYTES
    bne.w 1b
    pop.w {r4-r11, pc}
finish m4_scatter

/* void name(m4_word *sums, const void *indices, const m4_word *tables, size_t count)

   For each element e of an m-vector, sums[e] += the sum over t < count of tables[t][index], where
   the index is byte e % 4 of indices[e / 4][t]. The steps are unrolled and of equal length, and
   the loop enters them `count` steps before their end. */
.macro table_sums name, entries
begin \name
    push.w {r4-r11, lr}
    rsb.w r3, r3, #.RUN_TABLES
    sub.w r9, r1, r3, lsl #2
    adr.w r12, 2f + 1
    mov.w r4, #44 /* The bytes of a step. */
    mla r12, r3, r4, r12
    mov.w r10, r0
    mov.w r11, #.MVEC_WORDS * 8 / .FIELD_BITS
    mov.w lr, r2
1:  ldr.w r0, [r10]
    ldr.w r1, [r10, #4]
    ldr.w r2, [r10, #8]
    ldr.w r3, [r10, #12]
    mov r8, lr
    bx r12
2:
    .set .Loffset, 0
    .rept .RUN_TABLES
    ldrb.w r4, [r9, #.Loffset]
    ldrb.w r5, [r9, #.Loffset + 1]
    ldrb.w r6, [r9, #.Loffset + 2]
    ldrb.w r7, [r9, #.Loffset + 3]
    ldr.w r4, [r8, r4, lsl #2]
    ldr.w r5, [r8, r5, lsl #2]
    ldr.w r6, [r8, r6, lsl #2]
    ldr.w r7, [r8, r7, lsl #2]
    add.w r8, r8, #4 * \entries
    eors.n r0, r4
    eors.n r1, r5
    eors.n r2, r6
    eors.n r3, r7
    .set .Loffset, .Loffset + 4
    .endr
    stmia.w r10!, {r0-r3}
    add.w r9, r9, #4 * .RUN_TABLES
    subs.w r11, r11, #1
    bne.w 1b
    pop.w {r4-r11, pc}
finish \name
.endm

    table_sums m4_look_up_bytes, 256
    table_sums m4_look_up_nibbles, 16
