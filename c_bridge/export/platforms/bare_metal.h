/* Randomness and memory on a 32-bit Arm microcontroller, without a heap. */
#include "randombytes.h"

typedef unsigned long long message_length;

/* Firmware takes randombytes's length as a size_t (pqm4) or as an unsigned long long (NIST), and
 * the linker cannot tell which. The first goes in r1 and the second in r2 and r3, so pass both. */
#define QUOTED(text) #text
#define SYMBOL_OF(function) QUOTED(function)
int randombytes_of_either_kind(unsigned char *out, size_t length,
                               unsigned long long again) __asm__(SYMBOL_OF(randombytes));

#define draw_random(out, length) randombytes_of_either_kind(out, length, length)
#define TAKE_WORKSPACE(name, bytes) unsigned char name##_on_stack[bytes], *name = name##_on_stack
#define RELEASE_WORKSPACE(name) ((void)0)
