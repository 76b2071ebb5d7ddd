/* NIST's calls with one fault each, chosen by a macro, over an exported build whose own calls are
 * renamed to sound_*. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "api.h"
#include "randombytes.h"

typedef unsigned char byte;
typedef unsigned long long length;

int sound_keypair(byte *, byte *);
int sound_sign(byte *, length *, const byte *, length, const byte *);
int sound_open(byte *, length *, const byte *, length, const byte *);
int sound_signature(byte *, size_t *, const byte *, size_t, const byte *);
int sound_verify(const byte *, size_t, const byte *, size_t, const byte *);

#define HAS(name) (strcmp(FAULT, name) == 0)

__attribute__((constructor)) static void on_load(void) {
    if (HAS("crashes_on_load"))
        abort();
}

#ifdef IDLE_INIT
void randombytes_init(byte *seed, byte *personalization, int strength) {}
#endif

__attribute__((noinline)) static void use_stack(void) {
    volatile byte frame[32 << 20];
    frame[0] = 1;
}

static void touch(const byte *place) {
    (void)*(const volatile byte *)place;
}

int crypto_sign_keypair(byte *pk, byte *sk) {
    if (HAS("prints"))
        puts("debug output"), fflush(stdout);
    if (HAS("exits"))
        fputs("out of entropy\n", stderr), exit(3);
    while (HAS("prints_for_ever"))
        puts("a line that is printed again and again, as by a loop that never ends");
    if (HAS("deep_stack"))
        use_stack();
    if (HAS("forks_and_crashes")) {
        if (fork())
            abort();
        for (;;)
            pause();
    }
    if (HAS("forks"))
        fork();
    if (HAS("forks_unseen") && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
        for (setsid();;)
            pause();
    byte first = pk[0];
    int status = sound_keypair(pk, sk);
    if (HAS("expects_a_zeroed_output"))
        pk[0] ^= first;
    byte unused;
    if (HAS("extra_draw"))
        randombytes(&unused, 0);
    return HAS("keygen_fails") ? -1 : status;
}

int crypto_sign_signature(byte *sig, size_t *siglen, const byte *m, size_t mlen, const byte *sk) {
    size_t length;
    int status = sound_signature(sig, &length, m, mlen, sk);
    if (HAS("appends_message"))
        memcpy(sig + length, m, mlen), length += mlen;
    memcpy(siglen, &length, HAS("sets_half_the_length") ? 4 : sizeof length);
    if (HAS("overwrites_secret_key"))
        memset((byte *)sk, 0, CRYPTO_SECRETKEYBYTES);
    if (HAS("writes_before_output") && mlen == 271)
        sig[-1] = 0;
    if (HAS("overruns"))
        sig[CRYPTO_BYTES] = 0;
    if (HAS("spoils_every_signature") || (HAS("bad_long_signatures") && mlen > 1000))
        sig[0] ^= 1;
    return status;
}

int crypto_sign_verify(const byte *sig, size_t siglen, const byte *m, size_t mlen, const byte *pk) {
    if ((HAS("accepts_empty") && mlen == 0) || (HAS("accepts_long") && mlen > 136))
        return 0;
    if (HAS("reads_before_checking"))
        touch(sig + CRYPTO_BYTES - 1);
    if (HAS("traps_on_odd_key") && (uintptr_t)pk % 2)
        __builtin_trap();
    if (HAS("reads_whole_words") && mlen)
        touch(m + (mlen - 1 | 7));
    if (HAS("reads_before_message") && mlen)
        touch(m - 1);
    if (HAS("reads_past_key"))
        touch(pk + (CRYPTO_PUBLICKEYBYTES | 15));
    if (HAS("changes_and_restores_signature") && siglen)
        *(volatile byte *)sig ^= 1, *(volatile byte *)sig ^= 1;
    if (HAS("expects_zeroed_heap")) {
        volatile byte *fresh = malloc(1 << 16), is_valid = fresh[5000];
        free((void *)fresh);
        if (is_valid)
            return 0;
    }
    if (HAS("ignores_trailing_bytes") && siglen > CRYPTO_BYTES)
        siglen = CRYPTO_BYTES;
    if (HAS("crashes") && siglen < CRYPTO_BYTES)
        raise(SIGSEGV);
    if (HAS("rejects_empty") && mlen == 0)
        return -1;
    while (HAS("hangs"))
        pause();
    byte cleared[CRYPTO_BYTES];
    if (HAS("ignores_spare_nibble") && siglen == CRYPTO_BYTES) {
        sig = memcpy(cleared, sig, siglen);
        cleared[CRYPTO_BYTES - 24 - 1] &= 15;
    }
    if (HAS("ignores_one_bit") && siglen == CRYPTO_BYTES) {
        memcpy(cleared, sig, siglen);
        cleared[11] ^= 0x20;
        if (!sound_verify(cleared, siglen, m, mlen, pk))
            return 0;
    }
    /* MAYO-C's status for a bad signature is +1. */
    return HAS("accepts_everything") ? 0 : -sound_verify(sig, siglen, m, mlen, pk);
}

int crypto_sign(byte *sm, length *smlen, const byte *m, length mlen, const byte *sk) {
    if (!HAS("message_first") && !HAS("signs_before_moving"))
        return sound_sign(sm, smlen, m, mlen, sk);
    size_t siglen;
    *smlen = mlen + CRYPTO_BYTES;
    if (HAS("signs_before_moving")) {
        int status = sound_signature(sm, &siglen, m, mlen, sk);
        memmove(sm + CRYPTO_BYTES, m, mlen);
        return status;
    }
    memmove(sm, m, mlen);
    return sound_signature(sm + mlen, &siglen, m, mlen, sk);
}

int crypto_sign_open(byte *m, length *mlen, const byte *sm, length smlen, const byte *pk) {
    if (HAS("copies_before_checking"))
        memmove(m, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES);
    if (HAS("clears_before_opening") && smlen > CRYPTO_BYTES)
        memset(m, 0, smlen - CRYPTO_BYTES);
    length before = *mlen;
    int status = sound_open(m, mlen, sm, smlen, pk);
    if (HAS("leaves_length_if_empty") && *mlen == 0)
        *mlen = before;
    /* As pqov does, and NIST's API allows. */
    if (status)
        memset(m, 0, smlen);
    if (HAS("opens_wrong_message") && !status && *mlen)
        m[0] ^= 1;
    return status;
}
