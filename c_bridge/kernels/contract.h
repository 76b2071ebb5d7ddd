/* What a target and its units must provide. units.h includes this file last, so the compiler checks
 * each type and constant. The preconditions, in comments, are kept by the callers.
 *
 * No function may branch on a field element or a secret index, or use one as an address. */
#ifndef MAYOLAB_CONTRACT_H
#define MAYOLAB_CONTRACT_H

#define REQUIRES(condition) _Static_assert(condition, "contract.h requires " #condition)
#define PROVIDES(result, name, ...)                                                                \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)),            \
                   "contract.h gives " #name " another type")

/* The parameters, from params.h. The whipping exponents are symmetric and at most MAX_EXPONENT. */
REQUIRES(FIELD_BITS == 8 || (FIELD_BITS == 4 && M % 2 == 0));
REQUIRES(!BITSLICED_KEYS || (FIELD_BITS == 4 && M % 8 == 0));
REQUIRES(UNKNOWNS >= M && MAX_EXPONENT < M && sizeof F_TAIL <= M);

/* The target's header defines `vec`, on which ^ & | ~ work. A lane is one of its bytes. */
REQUIRES(sizeof(vec) == VEC_BYTES && VEC_BYTES <= 8 * sizeof(size_t));
REQUIRES(VEC_BYTES >= 4 && (VEC_BYTES & (VEC_BYTES - 1)) == 0);
PROVIDES(vec, vec_load, const uint8_t *any_alignment);
PROVIDES(void, vec_store, uint8_t *any_alignment, vec a);
PROVIDES(vec, vec_broadcast, uint8_t byte);
PROVIDES(uint8_t, vec_first_lane, vec a);
/* Spreads VEC_BYTES / 2 bytes to one element in each lane, the low nibble first. */
PROVIDES(vec, vec_unpack_nibbles, const uint8_t *packed);
/* Each lane must hold one element, and all lanes of `scalar` the same. The inverse of 0 is 0. */
PROVIDES(vec, vec_scale, vec a, vec scalar);
PROVIDES(vec, vec_invert, vec scalar);
/* Bit i says whether lane i is non-zero. */
PROVIDES(size_t, vec_nonzero_bits, vec a);
PROVIDES(size_t, count_bits, size_t word);
/* Vector number `index` of a long mask that has all ones in the secret `lane` alone. */
PROVIDES(vec, vec_lane_mask, size_t lane, size_t index);
/* Copies the secret lane < VEC_BYTES to all lanes. The other lanes of `a` must be zero. */
PROVIDES(vec, vec_spread, vec a, size_t lane);
#if BITSLICED_ARITHMETIC
PROVIDES(vec, vec_repeat, uint64_t word);
#endif

#ifdef MAYOLAB_MULTIPLY_H /* Its inner step. UNROLL_STEPS may be a pragma for the loop of steps.   \
                           */
REQUIRES(STEP_ROWS % MULTIPLIER_ROWS == 0 && BLOCK_OUTPUTS % MULTIPLIER_OUTPUTS == 0);
/* Adds STEP_ROWS rows, which it may overwrite, to `count` <= BLOCK_OUTPUTS sums. */
PROVIDES(void, multiply_step, vec *sums, size_t count, vec *rows, const multiplier *scalars,
         size_t scalar_stride);
/* Brings the sums into the layout of the rows. */
PROVIDES(void, multiply_finish, vec *sums, size_t count);
#endif

/* The units follow. To replace one, a target defines UNIT_X as the name of its own file. */

#ifdef MAYOLAB_PRODUCTS_H /* UNIT_MULTIPLY, which only products.h uses. */
/* So many rows of a public matrix are held at a time. */
REQUIRES(PANEL_ROWS % STEP_ROWS == 0);
/* A `multiplier` is a block of MULTIPLIER_ROWS by MULTIPLIER_OUTPUTS scalars. `scalars` is row
 * major, padded to whole blocks. Up to PREPARE_SLACK more may be read and written. */
PROVIDES(void, multipliers_prepare, multiplier *out, const uint8_t *scalars, size_t rows,
         size_t outputs);
/* `outputs` must be a constant. Up to VEC_BYTES after each output may be overwritten. */
PROVIDES(void, multiply, uint8_t *out, size_t out_stride, size_t outputs, bool add,
         const multiplier *scalars, panel rows);
#endif

/* UNIT_SHAKE. A sponge that has been started must be finished or abandoned, once. */
PROVIDES(void, shake_start, shake *sponge);
PROVIDES(void, shake_start_from, shake *sponge, const shake *original);
PROVIDES(void, shake_absorb, shake *sponge, const uint8_t *in, size_t bytes);
PROVIDES(void, shake_finish, shake *sponge, uint8_t *out, size_t bytes);
PROVIDES(void, shake_abandon, shake *sponge);
#ifdef MAYOLAB_SHAKE_H /* UNIT_KECCAK, which only shake.h uses. */
PROVIDES(void, keccak_permute, uint64_t state[25]);
#endif

/* UNIT_AES sees public data only. Block j of a stream is AES(key, iv XOR j), in AES_ROUNDS rounds.
 * `first` and `count` are in units of AES_UNIT_BYTES. */
REQUIRES(AES_UNIT_BYTES % 16 == 0);
PROVIDES(void, aes_start, aes_stream *stream, const uint8_t key[16], const uint8_t iv[16]);
PROVIDES(void, aes_generate, const aes_stream *stream, uint8_t *out, size_t first, size_t count);

/* UNIT_TRANSPOSE may read 15 bytes past each row. It may write zeros past each row of its output,
 * up to a multiple of 16 bytes, wherever no other row lies. */
PROVIDES(void, transpose_bytes, uint8_t *out, size_t out_stride, const uint8_t *in,
         size_t in_stride, size_t rows, size_t columns);

/* UNIT_PRODUCTS and UNIT_SYSTEM share their scratch memory, so neither keeps anything between
 * calls, and each wipes the secrets in its own. The caller wipes STACK_WIPE_BYTES of the stack. */

/* Writes P3 and L in the keys' encoding. Either may be null; if L is not, P1 must be in memory. */
PROVIDES(void, products_for_keys, uint8_t *p3, uint8_t *l, const source *p1, const source *p2,
         const vinegar_part *oil, products_scratch *scratch);
/* With the k vinegar parts as the rows of V: square = V P1 V^T and oil_rows = V L. L is secret.
 * Only the diagonal of a square and the sums of entries (i, j) and (j, i) matter. With LINEAR_TERM,
 * Lambda of part i is added to square[i][0], and Lambda of oil vector c to oil_rows[0][c]. */
PROVIDES(void, products_for_signing, uint8_t *square, uint8_t *oil_rows, const source *p1,
         const source *p2_or_l, bool is_l, const source *lambda, const vinegar_part *vinegar,
         const vinegar_part *oil, products_scratch *scratch);
/* With the k parts of a signature as the rows of S: square = S P S^T, with Lambda as above. */
PROVIDES(void, products_for_verifying, uint8_t *square, const source *p1, const source *p2,
         const source *p3, const source *lambda, const vinegar_part *vinegar,
         const oil_part *oil_parts, products_scratch *scratch);

/* Says whether the whipped square equals the target. */
PROVIDES(bool, system_holds, const uint8_t *target, const uint8_t *square, system_scratch *scratch);
/* x must hold r, and receives the solution. Returns zero if the rank is below m. */
PROVIDES(size_t, system_solve, uint8_t *x, const uint8_t *target, const uint8_t *square,
         const uint8_t *oil_rows, system_scratch *scratch);

#endif
