/* NIST's calls on top of kernels/mayolab.h. platform.h supplies the randomness and the workspace.
 */
#include <string.h>

#include "api.h"
#include "mayolab.h"
#include "params.h"
#include "platform.h"

static void wipe(void *secret, size_t bytes) {
    memset(secret, 0, bytes);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    uint8_t seed[SEED_BYTES];
    TAKE_WORKSPACE(workspace, mayolab_workspace_bytes());
    int status = workspace && draw_random(seed, sizeof seed) == 0 ? 0 : -1;
    if (status == 0)
        mayolab_keygen(pk, sk, seed, CRYPTO_KEY_FORMAT, workspace);
    wipe(seed, sizeof seed);
    RELEASE_WORKSPACE(workspace);
    return status;
}

int crypto_sign_signature(unsigned char *sig, size_t *siglen, const unsigned char *m, size_t mlen,
                          const unsigned char *sk) {
    uint8_t randomness[SALT_BYTES];
    TAKE_WORKSPACE(workspace, mayolab_workspace_bytes());
    int status = workspace && draw_random(randomness, sizeof randomness) == 0 ? 0 : -1;
    if (status == 0)
        status = mayolab_sign(sig, m, mlen, sk, randomness, CRYPTO_KEY_FORMAT, workspace);
    wipe(randomness, sizeof randomness);
    RELEASE_WORKSPACE(workspace);
    *siglen = status == 0 ? CRYPTO_BYTES : 0;
    return status;
}

int crypto_sign_verify(const unsigned char *sig, size_t siglen, const unsigned char *m, size_t mlen,
                       const unsigned char *pk) {
    if (siglen != CRYPTO_BYTES)
        return -1;
    TAKE_WORKSPACE(workspace, mayolab_workspace_bytes());
    int status = workspace ? mayolab_verify(sig, m, mlen, pk, CRYPTO_KEY_FORMAT, workspace) : -1;
    RELEASE_WORKSPACE(workspace);
    return status;
}

int crypto_sign(unsigned char *sm, message_length *smlen, const unsigned char *m,
                message_length mlen, const unsigned char *sk) {
    uint8_t signature[CRYPTO_BYTES];
    size_t siglen;
    *smlen = 0;
    if (mlen > SIZE_MAX - CRYPTO_BYTES ||
        crypto_sign_signature(signature, &siglen, m, (size_t)mlen, sk) != 0)
        return -1;
    if (mlen > 0)
        memmove(sm + (CRYPTO_SIGNATURE_FIRST ? CRYPTO_BYTES : 0), m, (size_t)mlen);
    memcpy(sm + (CRYPTO_SIGNATURE_FIRST ? 0 : mlen), signature, CRYPTO_BYTES);
    *smlen = mlen + CRYPTO_BYTES;
    return 0;
}

int crypto_sign_open(unsigned char *m, message_length *mlen, const unsigned char *sm,
                     message_length smlen, const unsigned char *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES || smlen != (size_t)smlen)
        return -1;
    size_t length = (size_t)smlen - CRYPTO_BYTES;
    const uint8_t *signature = sm + (CRYPTO_SIGNATURE_FIRST ? 0 : length);
    const uint8_t *message = sm + (CRYPTO_SIGNATURE_FIRST ? CRYPTO_BYTES : 0);
    if (crypto_sign_verify(signature, CRYPTO_BYTES, message, length, pk) != 0)
        return -1;
    if (length > 0)
        memmove(m, message, length);
    *mlen = length;
    return 0;
}
