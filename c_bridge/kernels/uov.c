/* UOV, with the bytes of the NIST submission. */

#define OIL_STORED_BY_ROWS 0

#include "preimage.h"

/* Derives t, and leaves message || salt absorbed in `salted`. */
KERNEL void derive_target(scheme_state *state, shake *salted, const uint8_t *message,
                          size_t message_bytes, const uint8_t *salt) {
    shake_start(salted);
    shake_absorb(salted, message, message_bytes);
    shake_absorb(salted, salt, SALT_BYTES);
    shake_start_from(&state->sponge, salted);
    shake_finish(&state->sponge, state->target, MVEC_BYTES);
}

KERNEL int sign(uint8_t *signature, const uint8_t *message, size_t message_bytes, const uint8_t *sk,
                const uint8_t *randomness, int format, workspace *space) {
    scheme_state *state = &space->state;
    key_matrices key = open_secret_key(space, sk, format);

    shake salted;
    copy_bytes(state->salt, randomness, SALT_BYTES);
    MAYOLAB_DECLASSIFY(state->salt, SALT_BYTES); /* It is part of the signature. */
    derive_target(state, &salted, message, message_bytes, state->salt);

    for (unsigned attempt = 0; attempt < SIGNING_ATTEMPTS; attempt++) {
        const uint8_t counter = (uint8_t)attempt;
        shake_start_from(&state->sponge, &salted);
        shake_absorb(&state->sponge, state->seed, SEED_BYTES);
        shake_absorb(&state->sponge, &counter, 1);
        shake_finish(&state->sponge, state->squeezed, PACKED_BYTES(V));
        zero_bytes(state->oil_parts, sizeof state->oil_parts);
        if (attempt_preimage(space, &key, format)) {
            write_signature(signature, state);
            shake_abandon(&salted);
            return 0;
        }
    }
    shake_abandon(&salted);
    return -1;
}

int mayolab_verify(const uint8_t *signature, const uint8_t *message, size_t message_bytes,
                   const uint8_t *pk, int format, void *memory) {
    workspace *space = workspace_at(memory);
    shake salted;
    derive_target(&space->state, &salted, message, message_bytes, signature + SOLUTION_BYTES);
    shake_abandon(&salted);
    return check_preimage(signature, pk, format, space);
}
