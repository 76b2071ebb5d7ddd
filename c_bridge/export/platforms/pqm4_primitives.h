/* pqm4's SHAKE256, and its AES-128 for public inputs. */
#include "aes-publicinputs.h"
#include "fips202.h"

typedef shake256incctx shake;
#define LIBRARY_SHAKE(operation) shake256_inc_##operation

typedef aes128ctx_publicinputs aes_schedule;
#define LIBRARY_AES_BLOCKS 8
#define library_aes_start aes128_ecb_keyexp_publicinputs
#define library_aes_encrypt(schedule, out, in, blocks)                                             \
    aes128_ecb_publicinputs(out, in, blocks, schedule)
#define library_aes_release aes128_ctx_release_publicinputs
