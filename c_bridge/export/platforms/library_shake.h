/* SHAKE256 from the surrounding library. */
INLINE void shake_start(shake *sponge) {
    LIBRARY_SHAKE(init)(sponge);
}

INLINE void shake_start_from(shake *sponge, const shake *original) {
    shake_start(sponge);
    LIBRARY_SHAKE(ctx_clone)(sponge, original);
}

INLINE void shake_absorb(shake *sponge, const uint8_t *in, size_t bytes) {
    LIBRARY_SHAKE(absorb)(sponge, in, bytes);
}

INLINE void shake_abandon(shake *sponge) {
    LIBRARY_SHAKE(ctx_release)(sponge);
}

INLINE void shake_finish(shake *sponge, uint8_t *out, size_t bytes) {
    LIBRARY_SHAKE(finalize)(sponge);
    LIBRARY_SHAKE(squeeze)(out, bytes, sponge);
    shake_abandon(sponge);
}
