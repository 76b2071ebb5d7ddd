/* Replaces the units that the surrounding library has too. */
#include "library.h"

#define UNIT_SHAKE "library_shake.h"

/* No library offers AES with four rounds. */
#if AES_ROUNDS == 10
#undef UNIT_AES
#define UNIT_AES "library_aes.h"
#endif
