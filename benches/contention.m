// The milliseconds ("ms") until sixteen threads that share one thing have all finished.
//
// Usage: contention atomic-property|weak-reference|monitor
#include "measure.h"
#include "root.h"

#include <objc/objc-arc.h>
#include <string.h>

enum { THREADS = 16, STEPS = 1 << 16, STEPS_PER_POOL = 64, READS_PER_WRITE = 4 };

@interface Holder : Root
@property(atomic, retain) id held;
@end

@implementation Holder
@end

static Holder *shared;
static id weak;
static long steps_in_monitor;
static pthread_barrier_t start_line;

static void use_property(id own, int step) {
    if (step % READS_PER_WRITE == 0) shared.held = own;
    REQUIRE(shared.held);
}

static void use_weak_reference(id own, int step) {
    if (step % READS_PER_WRITE == 0) objc_storeWeak(&weak, own);
    id loaded = objc_loadWeakRetained(&weak);
    REQUIRE(loaded);
    objc_release(loaded);
}

static void use_monitor(id own __attribute__((unused)), int step __attribute__((unused))) {
    @synchronized(shared) { steps_in_monitor++; }
}

static const struct { const char *name; void (*use)(id, int); } rows[] = {
    {"atomic-property", use_property},
    {"weak-reference", use_weak_reference},
    {"monitor", use_monitor},
};

static void (*use)(id, int);

static void *work(void *own) {
    pthread_barrier_wait(&start_line);
    for (int done = 0; done < STEPS; done += STEPS_PER_POOL) @autoreleasepool {
        for (int step = 0; step < STEPS_PER_POOL; step++) use(own, step);
    }
    return NULL;
}

int main(int argc, char **argv) {
    for (size_t r = 0; argc == 2 && r < COUNT_OF(rows); r++) {
        if (!strcmp(argv[1], rows[r].name)) use = rows[r].use;
    }
    if (!use) return fputs("usage: contention ROW\n", stderr), 2;

    shared = [[Holder alloc] init];
    pthread_t threads[THREADS];
    pthread_barrier_init(&start_line, NULL, THREADS + 1);
    for (int t = 0; t < THREADS; t++) REQUIRE(pthread_create(&threads[t], NULL, work, [[Root alloc] init]) == 0);
    double start = nanoseconds();
    pthread_barrier_wait(&start_line);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    report("ms", (nanoseconds() - start) / 1e6);
    REQUIRE(use != use_monitor || steps_in_monitor == (long)THREADS * STEPS);
    return 0;
}
