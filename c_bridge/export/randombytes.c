/* Randomness from the operating system. Link another randombytes in its place for KAT files. */
#ifdef _WIN32
#define _CRT_RAND_S
#include <stdlib.h>
#include <string.h>

enum { MOST_PER_CALL = sizeof(unsigned) };

static int getentropy(void *out, size_t bytes) {
    unsigned word;
    if (rand_s(&word) != 0)
        return -1;
    memcpy(out, &word, bytes);
    return 0;
}
#else
#include <sys/types.h>
#include <sys/random.h>
#include <unistd.h>

enum { MOST_PER_CALL = 256 };
#endif

#include "randombytes.h"

int randombytes(unsigned char *out, unsigned long long length) {
    while (length > 0) {
        size_t piece = length < MOST_PER_CALL ? (size_t)length : MOST_PER_CALL;
        if (getentropy(out, piece) != 0)
            return -1;
        out += piece;
        length -= piece;
    }
    return 0;
}
