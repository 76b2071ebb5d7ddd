/* Randomness and memory in pqm4, which measures the stack. */
#include "randombytes.h"

typedef size_t message_length;

#define draw_random randombytes
#define TAKE_WORKSPACE(name, bytes) unsigned char name##_on_stack[bytes], *name = name##_on_stack
#define RELEASE_WORKSPACE(name) ((void)0)
