// Clocks and counters for the benchmark programs. Each prints its figures as "name<TAB>number".
#pragma once

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")
#define EIGHT(x) x; x; x; x; x; x; x; x
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A benchmark that did the wrong work must not report a time.
#define REQUIRE(condition) ((condition) ? (void)0 : requirement_failed(#condition, __FILE__, __LINE__))

__attribute__((noreturn, cold))
static inline void requirement_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
    exit(1);
}

static inline void report(const char *name, double figure) { printf("%s\t%.3f\n", name, figure); }

static inline double nanoseconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

// Nanoseconds per operation in the best of three rounds of `count` operations.
static inline double best_time(void (*run)(long), long count) {
    double best = 1e18;
    for (int round = 0; round < 3; round++) {
        double start = nanoseconds();
        run(count);
        double each = (nanoseconds() - start) / count;
        if (each < best) best = each;
    }
    return best;
}

static inline long resident_kib(void) {
    long pages = 0;
    FILE *statm = fopen("/proc/self/statm", "r");
    REQUIRE(statm && fscanf(statm, "%*d %ld", &pages) == 1);
    fclose(statm);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

// The same sequence in every run.
static inline unsigned next_random(void) {
    static unsigned long state = 88172645463325252UL;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return (unsigned)(state >> 20);
}

static inline void *sleep_forever(void *unused) {
    for (;;) pause();
    return unused;
}

// Turns off the shortcuts that a runtime or the C library takes while there is only one thread.
static inline void park_second_thread(void) {
    pthread_t parked;
    REQUIRE(pthread_create(&parked, NULL, sleep_forever, NULL) == 0);
}
