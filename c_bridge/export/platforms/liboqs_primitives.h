/* liboqs's SHAKE256 and AES-128. */
#include <oqs/aes.h>
#include <oqs/oqsconfig.h>
#include <oqs/sha3.h>

typedef OQS_SHA3_shake256_inc_ctx shake;
#define LIBRARY_SHAKE(operation) OQS_SHA3_shake256_inc_##operation

typedef void *aes_schedule;
#define LIBRARY_AES_BLOCKS 64
#define library_aes_start(schedule, key) OQS_AES128_ECB_load_schedule(key, schedule)
#define library_aes_encrypt(schedule, out, in, blocks)                                             \
    OQS_AES128_ECB_enc_sch(in, 16 * (blocks), *(schedule), out)
#define library_aes_release(schedule) OQS_AES128_free_schedule(*(schedule))

#ifdef OQS_ENABLE_TEST_CONSTANT_TIME
#include <valgrind/memcheck.h>
#undef MAYOLAB_DECLASSIFY
#define MAYOLAB_DECLASSIFY(pointer, bytes) ((void)VALGRIND_MAKE_MEM_DEFINED(pointer, bytes))
#endif
