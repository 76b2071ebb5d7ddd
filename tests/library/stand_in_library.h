/* The calls of liboqs and pqm4 that an export uses. test_export_libraries.py defines them. */
#ifndef STAND_IN_LIBRARY_H
#define STAND_IN_LIBRARY_H

#include <stdint.h>
#include <stdlib.h>

enum { RANDOM, INIT, ABSORB, FINALIZE, SQUEEZE, CLONE, RELEASE, LOAD_KEY, ENCRYPT };
typedef void stand_in_call(int what, void *context, const void *in, void *out, size_t bytes);
__attribute__((weak)) stand_in_call *stand_in;

typedef struct {
    char unused;
} shake256incctx, OQS_SHA3_shake256_inc_ctx, aes128ctx_publicinputs;

#define shake256_inc_init(s) stand_in(INIT, s, NULL, NULL, 0)
#define shake256_inc_absorb(s, in, bytes) stand_in(ABSORB, s, in, NULL, bytes)
#define shake256_inc_finalize(s) stand_in(FINALIZE, s, NULL, NULL, 0)
#define shake256_inc_squeeze(out, bytes, s) stand_in(SQUEEZE, s, NULL, out, bytes)
#define shake256_inc_ctx_clone(s, original) stand_in(CLONE, s, original, NULL, 0)
#define shake256_inc_ctx_release(s) stand_in(RELEASE, s, NULL, NULL, 0)
#define aes128_ecb_keyexp_publicinputs(s, key) stand_in(LOAD_KEY, s, key, NULL, 16)
#define aes128_ecb_publicinputs(out, in, blocks, s) stand_in(ENCRYPT, s, in, out, 16 * (blocks))
#define aes128_ctx_release_publicinputs shake256_inc_ctx_release
#define randombytes(out, bytes) (OQS_randombytes(out, bytes), 0)

#define OQS_SHA3_shake256_inc_init shake256_inc_init
#define OQS_SHA3_shake256_inc_absorb shake256_inc_absorb
#define OQS_SHA3_shake256_inc_finalize shake256_inc_finalize
#define OQS_SHA3_shake256_inc_squeeze shake256_inc_squeeze
#define OQS_SHA3_shake256_inc_ctx_clone shake256_inc_ctx_clone
#define OQS_SHA3_shake256_inc_ctx_release shake256_inc_ctx_release
#define OQS_AES128_ECB_load_schedule(key, s) stand_in(LOAD_KEY, *(s) = (s), key, NULL, 16)
#define OQS_AES128_ECB_enc_sch(in, bytes, s, out) stand_in(ENCRYPT, s, in, out, bytes)
#define OQS_AES128_free_schedule shake256_inc_ctx_release
#define OQS_randombytes(out, bytes) stand_in(RANDOM, NULL, NULL, out, bytes)
#define OQS_MEM_malloc malloc
#define OQS_MEM_insecure_free free

#endif
