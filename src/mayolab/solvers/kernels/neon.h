/* NEON: TBL for binary fields. Prime fields take the portable code. */
#pragma once

#ifdef PRIME_FIELD
#include "portable.h"
#else
#include <arm_neon.h>

typedef uint8_t bytes __attribute__((vector_size(16)));
enum { TILE_WORDS = 4 };

KERNEL bytes look_up(bytes table, bytes nibbles) {
    return (bytes)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)nibbles);
}

#include "look_up.h"
#endif
