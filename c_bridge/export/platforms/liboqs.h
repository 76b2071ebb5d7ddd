/* Randomness and memory in liboqs. The kernels leave no secret in their workspace. */
#include <oqs/common.h>
#include <oqs/rand.h>

typedef size_t message_length;

/* OQS_randombytes returns nothing: it ends the program if it fails. */
#define draw_random(out, length) (OQS_randombytes(out, length), 0)
#define TAKE_WORKSPACE(name, bytes) void *name = OQS_MEM_malloc(bytes)
#define RELEASE_WORKSPACE(name) OQS_MEM_insecure_free(name)
