/* AES-128 from the surrounding library. Its counter mode can neither seek nor XOR the counter into
 * an IV, so the blocks are formed here. A key schedule may be on the heap, so none is kept. */
#define AES_UNIT_BYTES 16

typedef struct {
    uint8_t key[16];
    uint32_t iv[4];
} aes_stream;

INLINE void aes_start(aes_stream *stream, const uint8_t key[16], const uint8_t iv[16]) {
    copy_bytes(stream->key, key, 16);
    copy_bytes(stream->iv, iv, 16);
}

KERNEL void aes_generate(const aes_stream *stream, uint8_t *out, size_t first, size_t units) {
    /* Words, since pqm4's assembly needs them aligned. */
    uint32_t counters[LIBRARY_AES_BLOCKS][4], encrypted[LIBRARY_AES_BLOCKS][4];
    aes_schedule schedule;
    library_aes_start(&schedule, stream->key);
    for (size_t i = 0; i < LIBRARY_AES_BLOCKS; i++)
        copy_bytes(counters[i], stream->iv, 16);
    for (size_t blocks; units > 0; units -= blocks, out += 16 * blocks) {
        blocks = MIN(units, LIBRARY_AES_BLOCKS);
        for (size_t i = 0; i < blocks; i++)
            counters[i][3] = stream->iv[3] ^ little_endian32(__builtin_bswap32((uint32_t)first++));
        library_aes_encrypt(&schedule, (uint8_t *)encrypted, (const uint8_t *)counters, blocks);
        copy_bytes(out, encrypted, 16 * blocks);
    }
    library_aes_release(&schedule);
}
