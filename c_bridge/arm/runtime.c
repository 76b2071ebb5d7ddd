/* What the compiler and the kernels expect of a C library, for bare metal. */
#include <stdint.h>
#include <string.h>

/* Stops the compiler from turning these loops into calls of themselves. */
#define LIBRARY __attribute__((no_builtin))

/* Both cores load and store a word at any alignment. Nothing here branches on an address, so
   counts do not depend on where a buffer lies. */
#ifdef __aarch64__
typedef uint8_t word __attribute__((vector_size(16), aligned(1), may_alias));
#define REPEATED(byte) ((word){0} + (byte))
#else
typedef uint32_t word __attribute__((aligned(1), may_alias));
#define REPEATED(byte) ((byte) * 0x01010101u)
#endif
#define WORD sizeof(word)

/* The emulator watches for calls of this function, and charges what follows to `phase`. */
__attribute__((weak, noinline)) void mayolab_phase(int phase) {
    __asm__ volatile("" ::"r"(phase));
}

LIBRARY static void copy_upwards(uint8_t *to, const uint8_t *from, size_t bytes) {
#pragma nounroll
    for (; bytes >= 4 * WORD; bytes -= 4 * WORD, to += 4 * WORD, from += 4 * WORD) {
        const word *source = (const word *)from;
        word a = source[0], b = source[1], c = source[2], d = source[3];
        word *target = (word *)to;
        target[0] = a, target[1] = b, target[2] = c, target[3] = d;
    }
#pragma nounroll
    for (; bytes >= WORD; bytes -= WORD, to += WORD, from += WORD)
        *(word *)to = *(const word *)from;
#pragma clang loop unroll(disable) vectorize(disable)
    while (bytes--)
        *to++ = *from++;
}

LIBRARY void *memcpy(void *restrict to, const void *restrict from, size_t bytes) {
    copy_upwards(to, from, bytes);
    return to;
}

LIBRARY void *memmove(void *to, const void *from, size_t bytes) {
    if ((uintptr_t)to - (uintptr_t)from >= bytes)
        copy_upwards(to, from, bytes);
    else
        while (bytes--)
            ((uint8_t *)to)[bytes] = ((const uint8_t *)from)[bytes];
    return to;
}

LIBRARY void *memset(void *start, int value, size_t bytes) {
    uint8_t *to = start;
    const word fill = REPEATED((uint8_t)value);
#pragma nounroll
    for (; bytes >= 8 * WORD; bytes -= 8 * WORD, to += 8 * WORD)
#pragma unroll
        for (int i = 0; i < 8; i++)
            ((word *)to)[i] = fill;
#pragma nounroll
    for (; bytes >= WORD; bytes -= WORD, to += WORD)
        *(word *)to = fill;
#pragma clang loop unroll(disable) vectorize(disable)
    while (bytes--)
        *to++ = (uint8_t)value;
    return start;
}

LIBRARY int memcmp(const void *left, const void *right, size_t bytes) {
    const uint8_t *a = left, *b = right;
#pragma nounroll
    for (size_t i = 0; i < bytes; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

#ifdef __ARM_EABI__
/* The run-time ABI's names, each also with the suffixes that promise an alignment. */
#define ALSO_ALIGNED(name)                                                                         \
    __typeof__(name) name##4 __attribute__((alias(#name))), name##8 __attribute__((alias(#name)))

LIBRARY void __aeabi_memcpy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}
LIBRARY void __aeabi_memmove(void *to, const void *from, size_t bytes) {
    memmove(to, from, bytes);
}
LIBRARY void __aeabi_memset(void *to, size_t bytes, int value) {
    memset(to, value, bytes);
}
LIBRARY void __aeabi_memclr(void *to, size_t bytes) {
    memset(to, 0, bytes);
}
ALSO_ALIGNED(__aeabi_memcpy);
ALSO_ALIGNED(__aeabi_memmove);
ALSO_ALIGNED(__aeabi_memset);
ALSO_ALIGNED(__aeabi_memclr);
#endif
