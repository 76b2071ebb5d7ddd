/* Stands in for a library's randombytes. It plays back given bytes, then a cheap generator that
 * makes no system call, and it records the size of each draw. Never a source of secrets. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { QUEUE_BYTES = 1024, LOGGED_DRAWS = 16 };

static uint8_t queue[QUEUE_BYTES];
static size_t queue_length, queue_position;
static uint64_t draw_sizes[LOGGED_DRAWS];
static size_t draw_count;
static uint64_t counter;

/* SplitMix64. */
static uint64_t next_word(void) {
    uint64_t z = counter += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

void mayolab_queue_randomness(const uint8_t *bytes, size_t length) {
    queue_length = length < QUEUE_BYTES ? length : QUEUE_BYTES;
    memcpy(queue, bytes, queue_length);
    queue_position = draw_count = 0;
}

/* Returns how many draws there were since the last call, and their sizes. */
size_t mayolab_take_draws(uint64_t sizes[LOGGED_DRAWS]) {
    size_t count = draw_count;
    memcpy(sizes, draw_sizes, count * sizeof *sizes);
    draw_count = 0;
    return count;
}

/* Returns 0 for the libraries that expect a status; the others ignore it. */
static int draw(uint8_t *out, size_t length) {
    if (draw_count < LOGGED_DRAWS)
        draw_sizes[draw_count++] = length;
    for (; length && queue_position < queue_length; length--)
        *out++ = queue[queue_position++];
    for (; length >= 8; length -= 8, out += 8) {
        uint64_t word = next_word();
        memcpy(out, &word, 8);
    }
    for (; length; length--)
        *out++ = (uint8_t)next_word();
    return 0;
}

#define STAND_IN_FOR(name)                                                                         \
    int name(uint8_t *out, size_t length) {                                                        \
        return draw(out, length);                                                                  \
    }

STAND_IN_FOR(mayolab_draw)
