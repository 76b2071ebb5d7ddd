/* Randomness and memory on a machine with an operating system. */
#include <stdlib.h>

#include "randombytes.h"

typedef unsigned long long message_length;

#define draw_random randombytes
#define TAKE_WORKSPACE(name, bytes) void *name = malloc(bytes)
#define RELEASE_WORKSPACE(name) free(name)
