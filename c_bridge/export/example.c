/* Makes a key pair, signs, opens, and checks that a changed byte is noticed. */
#include <stdio.h>
#include <string.h>

#include "api.h"

static const unsigned char message[] = "Oil and vinegar";
static unsigned char pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static unsigned char sm[CRYPTO_BYTES + sizeof message], opened[sizeof sm];

static int fail(const char *what) {
    fprintf(stderr, "%s: %s\n", CRYPTO_ALGNAME, what);
    return 1;
}

int main(void) {
    unsigned long long smlen, mlen;
    if (crypto_sign_keypair(pk, sk) || crypto_sign(sm, &smlen, message, sizeof message, sk))
        return fail("cannot sign");
    if (crypto_sign_open(opened, &mlen, sm, smlen, pk) || mlen != sizeof message ||
        memcmp(opened, message, sizeof message))
        return fail("a valid signature is rejected");
    sm[0] ^= 1;
    if (crypto_sign_open(opened, &mlen, sm, smlen, pk) == 0)
        return fail("an invalid signature is accepted");
    printf("%s: ok\n", CRYPTO_ALGNAME);
    return 0;
}
