/* Makes the calls into a foreign library: it reports where a fault fell, refuses a fork, gives
 * uninitialised memory the same contents on every run, and measures the stack. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { PAINTED_BYTES = 32 << 10, PAINT = 0xa5 };

typedef uint64_t word;
typedef word (*function)(word, word, word, word, word, word, word, word);

/* worker.py fills in the first two fields. */
struct call {
    function target;
    word arguments[8];
    word result;
    word stack_bytes;
};

static uintptr_t arena, arena_bytes;
static int log_descriptor = -1;
static pid_t worker;

/* process.py looks for this line at the end of the output. */
static void leave_note(const char *text) {
    char line[128] = "\nmayolab-note: ";
    strcat(strcat(line, text), "\n");
    if (write(log_descriptor, line, strlen(line)) < 0)
        return;
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    uintptr_t offset = (uintptr_t)info->si_addr - arena;
    if (info->si_code > 0 && offset < arena_bytes) {
        char text[] = "fault at 0000000000000000";
        for (size_t i = sizeof text - 2; offset; i--, offset >>= 4)
            text[i] = "0123456789abcdef"[offset & 15];
        leave_note(text);
    }
    raise(number);
}

static void on_fork(void) {
    leave_note("started another process, which a signature library must not do");
    _exit(1);
}

/* Faults within the arena, which holds the arguments, are reported by their offset. */
void mayolab_watch(uintptr_t start, uintptr_t bytes) {
    arena = start, arena_bytes = bytes;
    if (log_descriptor >= 0)
        return;
    log_descriptor = dup(STDERR_FILENO);
    worker = getpid();
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    pthread_atfork(on_fork, NULL, NULL);
}

__attribute__((noinline)) static void paint_stack(void) {
    char frame[PAINTED_BYTES];
    memset(frame, PAINT, sizeof frame);
    __asm__ volatile("" : : "r"(frame) : "memory");
}

static void paint_heap(int pattern) {
#ifdef M_PERTURB
    mallopt(M_PERTURB, pattern);
#endif
    (void)pattern;
}

static void invoke(struct call *call) {
    const word *a = call->arguments;
    call->result = call->target(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    /* A fork by system call runs no handler, and returns here twice. */
    if (getpid() != worker)
        _exit(1);
    if (waitpid(-1, NULL, WNOHANG) >= 0 || errno != ECHILD)
        on_fork();
}

void mayolab_call(struct call *call, int is_painted) {
    if (is_painted)
        paint_heap(PAINT), paint_stack();
    invoke(call);
    if (is_painted)
        paint_heap(0);
}

static void *invoke_on_new_stack(void *call) {
    invoke(call);
    return __builtin_frame_address(0);
}

/* Makes the call on a stack of zeros, and finds the deepest byte that it changed. */
void mayolab_call_and_measure(struct call *call, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), deepest = 0;
    uint8_t *stack = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint8_t *is_resident = malloc(bytes / page), *top;
    pthread_attr_t attributes;
    pthread_t thread;
    if (stack == MAP_FAILED || !is_resident || mprotect(stack, page, PROT_NONE) ||
        pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, bytes) ||
        pthread_create(&thread, &attributes, invoke_on_new_stack, call) ||
        pthread_join(thread, (void **)&top) || mincore(stack, bytes, (void *)is_resident)) {
        leave_note("could not be given a stack of its own");
        _exit(1);
    }
    for (deepest = page; stack + deepest < top;) {
        if (!(is_resident[deepest / page] & 1))
            deepest += page;
        else if (stack[deepest] == 0)
            deepest++;
        else
            break;
    }
    call->stack_bytes = stack + deepest < top ? (word)(top - (stack + deepest)) : 0;
    pthread_attr_destroy(&attributes);
    free(is_resident);
    munmap(stack, bytes);
}
