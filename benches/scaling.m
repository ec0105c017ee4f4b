// The time ("ns") and memory ("bytes") that each of COUNT items of one kind costs.
//
// Usage: scaling classes|selectors|signatures|weak-references|pooled-objects COUNT
#include "measure.h"
#include "root.h"

#include <objc/message.h>
#include <objc/objc-arc.h>
#include <string.h>

enum { METHODS = 16 };

static long resident_at_peak;

static long answer(id self __attribute__((unused)), SEL cmd __attribute__((unused))) { return 1; }

static SEL numbered_selector(long number) {
    char name[40];
    snprintf(name, sizeof name, "method%ldWith", number);
    return sel_registerName(name);
}

// Makes each class, and sends each of its methods once.
static void classes(long count) {
    long (*send)(id, SEL) = (long (*)(id, SEL))(void *)objc_msgSend;
    SEL selectors[METHODS];
    for (int m = 0; m < METHODS; m++) selectors[m] = numbered_selector(m);
    for (long i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "Made%ld", i);
        Class cls = objc_allocateClassPair(objc_getClass("Root"), name, 0);
        for (int m = 0; m < METHODS; m++) class_addMethod(cls, selectors[m], (IMP)(void *)answer, "q16@0:8");
        objc_registerClassPair(cls);
        id object = class_createInstance(cls, 0);
        for (int m = 0; m < METHODS; m++) REQUIRE(send(object, selectors[m]) == 1);
    }
    resident_at_peak = resident_kib();
}

static void selectors(long count) {
    for (long i = 0; i < count; i++) REQUIRE(numbered_selector(i) == numbered_selector(i));
    resident_at_peak = resident_kib();
}

// All of one name.
static void signatures(long count) {
    for (long i = 0; i < count; i++) {
        char types[48];
        snprintf(types, sizeof types, "v24@0:8^{Record%ld=i}16", i);
        REQUIRE(sel_registerTypedName_np("take:", types) == sel_registerTypedName_np("take:", types));
    }
    REQUIRE(sel_copyTypes_np("take:", NULL, 0) == count);
    resident_at_peak = resident_kib();
}

// One weak reference to each object; all are alive together, and then all die.
static void weak_references(long count) {
    struct { id strong, weak; } *pairs = calloc(count, sizeof *pairs);
    for (long i = 0; i < count; i++) objc_initWeak(&pairs[i].weak, pairs[i].strong = [[Root alloc] init]);
    resident_at_peak = resident_kib();
    for (long i = 0; i < count; i++) {
        objc_release(pairs[i].strong);
        REQUIRE(!objc_loadWeakRetained(&pairs[i].weak));
        objc_destroyWeak(&pairs[i].weak);
    }
    free(pairs);
}

static void pooled_objects(long count) {
    void *pool = objc_autoreleasePoolPush();
    for (long i = 0; i < count; i++) objc_autorelease([[Root alloc] init]);
    resident_at_peak = resident_kib();
    objc_autoreleasePoolPop(pool);
}

static const struct { const char *name; void (*run)(long); } kinds[] = {
    {"classes", classes},
    {"selectors", selectors},
    {"signatures", signatures},
    {"weak-references", weak_references},
    {"pooled-objects", pooled_objects},
};

int main(int argc, char **argv) {
    long count = argc == 3 ? atol(argv[2]) : 0;
    for (size_t k = 0; count > 0 && k < COUNT_OF(kinds); k++) {
        if (strcmp(argv[1], kinds[k].name)) continue;
        park_second_thread();
        objc_release([[Root alloc] init]);
        // The first reading brings in the pages of the code that reads.
        resident_kib();
        long before = resident_kib();
        double start = nanoseconds();
        kinds[k].run(count);
        report("ns", (nanoseconds() - start) / count);
        report("bytes", (resident_at_peak - before) * 1024.0 / count);
        return 0;
    }
    fputs("usage: scaling KIND COUNT\n", stderr);
    return 2;
}
