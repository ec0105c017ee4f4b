// How alike cached sends cost. Times every method of some classes on its own, and prints the
// "median" and the "99th-centile" in nanoseconds.
//
// Usage: evenness runs        classes whose selectors were registered in runs as libraries do
//        evenness LIBRARY     every class of a library, with all its own and inherited methods
#include "measure.h"

#include <dlfcn.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <string.h>

enum { CLASSES = 8, RUNS = 32, RUN_LENGTH = 120, LONGEST_GAP = 2000, SENDS = 256, PASSES = 5 };

// A send reads nothing of its receiver but the class.
typedef struct { Class isa; SEL selector; double cost; } Site;

static Site *sites;
static size_t site_count, site_capacity;

static long answer(id self __attribute__((unused)), SEL cmd __attribute__((unused))) { return 1; }

static void add_site(Class cls, SEL selector) {
    if (site_count == site_capacity) {
        site_capacity = site_capacity * 2 + 1024;
        REQUIRE((sites = realloc(sites, site_capacity * sizeof *sites)));
    }
    sites[site_count++] = (Site){cls, selector, 1e18};
}

static void make_runs(int number) {
    char name[48];
    snprintf(name, sizeof name, "Runs%d", number);
    Class cls = objc_allocateClassPair(Nil, name, 0);
    for (int run = 0; run < RUNS; run++) {
        int gap = next_random() % LONGEST_GAP;
        for (int i = 0; i < gap + RUN_LENGTH; i++) {
            snprintf(name, sizeof name, "method%d_%d_%d", number, run, i);
            SEL selector = sel_registerName(name);
            if (i < gap) continue;
            class_addMethod(cls, selector, (IMP)(void *)answer, "q16@0:8");
            add_site(cls, selector);
        }
    }
    objc_registerClassPair(cls);
}

// Gives every method of `owner` the same code, so that any of them can be sent.
static void make_harmless(Class owner) {
    unsigned count;
    Method *methods = class_copyMethodList(owner, &count);
    for (unsigned m = 0; m < count; m++) method_setImplementation(methods[m], (IMP)(void *)answer);
    free(methods);
}

static void add_sites_of(Class cls) {
    for (Class owner = cls; owner; owner = class_getSuperclass(owner)) {
        unsigned count;
        Method *methods = class_copyMethodList(owner, &count);
        for (unsigned m = 0; m < count; m++) {
            SEL selector = method_getName(methods[m]);
            if (class_getInstanceMethod(cls, selector) == methods[m]) add_site(cls, selector);
        }
        free(methods);
    }
}

static void take_library(const char *path) {
    REQUIRE(dlopen(path, RTLD_NOW));
    unsigned count;
    Class *classes = objc_copyClassList(&count);
    for (unsigned c = 0; c < count; c++) {
        make_harmless(classes[c]);
        make_harmless(object_getClass((id)classes[c]));
    }
    for (unsigned c = 0; c < count; c++) add_sites_of(classes[c]);
    free(classes);
}

static void send(Site *site, long count) {
    long (*messenger)(id, SEL) = (long (*)(id, SEL))(void *)objc_msgSend, sum = 0;
    for (long i = 0; i < count; i++) sum += messenger((id)site, site->selector);
    REQUIRE(sum == count);
}

static int by_cost(const void *first, const void *second) {
    double a = ((const Site *)first)->cost, b = ((const Site *)second)->cost;
    return (a > b) - (a < b);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: evenness runs|LIBRARY\n", stderr);
        return 2;
    }
    park_second_thread();
    if (strcmp(argv[1], "runs")) take_library(argv[1]);
    else for (int number = 0; number < CLASSES; number++) make_runs(number);
    for (size_t s = 0; s < site_count; s++) send(&sites[s], 1);
    // A site's timings are a whole pass apart, so that one disturbance cannot spoil them all.
    for (int pass = 0; pass < PASSES; pass++) {
        for (Site *site = sites; site < sites + site_count; site++) {
            send(site, SENDS / 8);
            double start = nanoseconds();
            send(site, SENDS);
            double cost = (nanoseconds() - start) / SENDS;
            if (cost < site->cost) site->cost = cost;
        }
    }
    qsort(sites, site_count, sizeof *sites, by_cost);
    report("median", sites[site_count / 2].cost);
    report("99th-centile", sites[site_count * 99 / 100].cost);
    // The library's destructors would find its methods gone.
    fflush(stdout);
    _exit(0);
}
