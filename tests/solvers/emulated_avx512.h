/* The AVX-512 header, with SIMDe's emulation of its intrinsics. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/maddubs.h>
#include <simde/x86/avx512/mulhrs.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/slli.h>
#include <simde/x86/gfni.h>

#include "avx512.h"
