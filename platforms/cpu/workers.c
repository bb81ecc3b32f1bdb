#include "platforms/cpu/workers.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, WAKING_NANOSECONDS = 60000 };

/* Each thread starts on a stretch of its own, which keeps its data in its cache, and then helps the others. */
struct MatCpuShare {
    atomic_int next;
    int end;
    char apart[2 * CACHE_LINE];
};

typedef struct {
    const MatCpuWorkers *workers;
    void (*body)(void *data, int item, int thread);
    void *data;
} Loop;

bool mat_cpu_workers_create(MatCpuWorkers *workers, const MatHostServices *services, MatError *error) {
    workers->services = services;
    workers->shares = mat_allocate(services->num_threads, sizeof *workers->shares, error);
    return workers->shares && mat_choose_simd(&workers->simd, error);
}

void mat_cpu_workers_destroy(MatCpuWorkers *workers) {
    free(workers->shares);
}

static void work(void *data, int thread) {
    const Loop *loop = data;
    int num_threads = loop->workers->services->num_threads;
    for (int k = 0; k < num_threads; k++) {
        struct MatCpuShare *share = &loop->workers->shares[(thread + k) % num_threads];
        for (int item; (item = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed)) < share->end;)
            loop->body(loop->data, item, thread);
    }
}

void mat_cpu_for_each(const MatCpuWorkers *workers, int count, double nanoseconds,
                      void (*body)(void *data, int item, int thread), void *data) {
    const MatHostServices *services = workers->services;
    if (services->num_threads == 1 || count == 1 || nanoseconds < WAKING_NANOSECONDS) {
        for (int item = 0; item < count; item++)
            body(data, item, 0);
        return;
    }
    for (int thread = 0; thread < services->num_threads; thread++) {
        atomic_init(&workers->shares[thread].next, (int)((int64_t)count * thread / services->num_threads));
        workers->shares[thread].end = (int)((int64_t)count * (thread + 1) / services->num_threads);
    }
    services->run(services->host, work, &(Loop){workers, body, data});
}

bool mat_cpu_reserve(MatCpuBuffer *buffer, size_t bytes, size_t kept, MatError *error) {
    if (buffer->data && bytes <= buffer->bytes)
        return true;
    bytes = ((bytes + bytes / 8) / CACHE_LINE + 1) * CACHE_LINE;
    void *data = aligned_alloc(CACHE_LINE, bytes);
    if (!data)
        return mat_fail(error, "Out of memory while allocating %.1f MB on the CPU platform.", (double)bytes / 1e6);
    if (buffer->data)
        memcpy(data, buffer->data, kept);
    free(buffer->data);
    *buffer = (MatCpuBuffer){data, bytes};
    return true;
}
