/* Lets `mayolab kat check --command ./adapter --set SET` check any C code that has NIST's api.h
 * with the detached calls. Compile it with that code, and leave out the code's own randombytes:
 *
 *     cc -I FOLDER_OF_API_H adapter.c YOUR_SOURCES -o adapter
 *
 * If the code calls it by another name, as pqov does, add -Drandombytes=THAT_NAME for this file.
 * Print your own messages to standard error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"

struct field {
    unsigned char *bytes;
    size_t length;
};

static struct field randomness;

/* Plays back the request's seed or randomness, and then zeros. */
int randombytes(unsigned char *out, size_t length) {
    for (size_t i = 0; i < length; i++)
        out[i] = randomness.length ? (randomness.length--, *randomness.bytes++) : 0;
    return 0;
}

/* Returns NULL at the end of the input. */
static char *read_line(void) {
    static char *line;
    static size_t room;
    for (size_t used = 0;; used += strlen(line + used)) {
        if (used && line[used - 1] == '\n')
            return line;
        if (room - used < 2 && !(line = realloc(line, room = 2 * room + 256)))
            exit(1);
        if (!fgets(line + used, (int)(room - used), stdin))
            return NULL;
    }
}

static int digit(char c) {
    return (c & 15) + (c > '9' ? 9 : 0);
}

/* Decodes the line's next word into memory of its own. "-" is too short to hold a byte. */
static struct field next_field(void) {
    const char *word = strtok(NULL, " \r\n");
    struct field field = {NULL, word ? strlen(word) / 2 : 0};
    if (!(field.bytes = malloc(field.length ? field.length : 1)))
        exit(1);
    for (size_t i = 0; i < field.length; i++)
        field.bytes[i] = (unsigned char)(digit(word[2 * i]) << 4 | digit(word[2 * i + 1]));
    return field;
}

static void print_hex(const unsigned char *bytes, size_t length, char end) {
    for (size_t i = 0; i < length; i++)
        putchar("0123456789abcdef"[bytes[i] >> 4]), putchar("0123456789abcdef"[bytes[i] & 15]);
    printf("%s%c", length ? "" : "-", end);
}

static void answer(const char *request, struct field a, struct field b, struct field c) {
    static unsigned char pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], sig[CRYPTO_BYTES];
    /* Some headers give the length as a size_t, and some as an unsigned long long. */
    size_t length[2] = {0, 0};
    if (!strcmp(request, "keygen")) {
        randomness = a;
        if (crypto_sign_keypair(pk, sk))
            puts("error crypto_sign_keypair failed");
        else
            print_hex(pk, sizeof pk, ' '), print_hex(sk, sizeof sk, '\n');
    } else if (!strcmp(request, "sign")) {
        randomness = c;
        if (a.length != sizeof sk)
            puts("error the secret key has another length");
        else if (crypto_sign_signature(sig, (void *)length, b.bytes, b.length, a.bytes))
            puts("error crypto_sign_signature failed");
        else if (length[0] > sizeof sig)
            puts("error the signature is longer than CRYPTO_BYTES");
        else
            print_hex(sig, length[0], '\n');
    } else if (strcmp(request, "verify")) {
        puts("unsupported");
    } else if (a.length != sizeof pk) {
        puts("error the public key has another length");
    } else {
        puts(crypto_sign_verify(c.bytes, c.length, b.bytes, b.length, a.bytes) ? "0" : "1");
    }
}

int main(void) {
    for (char *line; (line = read_line());) {
        const char *request = strtok(line, " \r\n");
        struct field a = next_field(), b = next_field(), c = next_field();
        answer(request ? request : "", a, b, c);
        fflush(stdout);
        randomness.length = 0;
        free(a.bytes), free(b.bytes), free(c.bytes);
    }
    return 0;
}
