/* Share numbered tasks among threads. None outlives the call, so the process may fork. */
#pragma once
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_THREADS = 256, STACK_BYTES = 1 << 21 };

typedef struct {
    void (*run)(const void *context, size_t task);
    const void *context;
    size_t count;
    /* If given, task i starts once tasks 0 to after[i] - 1 are done. The tasks come in stages, and
     * after[i] is the first task of i's stage, so it is enough to count the finished ones. */
    const int32_t *after;
    atomic_size_t started, finished;
} task_list;

static void *work_through(void *argument) {
    task_list *tasks = argument;
    for (size_t i; (i = atomic_fetch_add(&tasks->started, 1)) < tasks->count;) {
        while (tasks->after && atomic_load(&tasks->finished) < (size_t)tasks->after[i]) {
            sched_yield();
        }
        tasks->run(tasks->context, i);
        atomic_fetch_add(&tasks->finished, 1);
    }
    return NULL;
}

/* If the system refuses a thread, the others do its share. */
static void run_tasks(task_list *tasks, size_t threads) {
    pthread_t helpers[MAX_THREADS];
    pthread_attr_t attributes;
    size_t count = 0;
    if (threads > 1 && pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (count + 1 < threads && count + 1 < tasks->count && count < MAX_THREADS &&
               pthread_create(&helpers[count], &attributes, work_through, tasks) == 0) {
            count++;
        }
        pthread_attr_destroy(&attributes);
    }
    work_through(tasks);
    while (count) {
        pthread_join(helpers[--count], NULL);
    }
}
