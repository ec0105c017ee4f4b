// Sends as GCC's and ObjFW's ABIs make them: look the method up, then call it. Figures are
// nanoseconds per operation. It uses only what all the runtimes share, and gcc can compile it.
//
// Usage: lookup ROW
#include "measure.h"

#include <objc/message.h>
#include <objc/runtime.h>
#include <string.h>

enum { CLASSES = 512, METHODS = 24, SELECTORS = 16384, SITES = 8192 };

__attribute__((objc_root_class))
@interface Base { Class isa; }
@end

@implementation Base
- (long)ping { return 1; }
+ (long)ping { return 1; }
// The marks by which libobjc.so.4.6 and ObjFW's runtime know that they may count directly.
- (void)_ARCCompliantRetainRelease {}
- (void)_usesRuntimeRR {}
@end

@interface Derived : Base
@end

@implementation Derived
- (long)pingSuper:(long)count {
    long sum = 0;
    for (long i = 0; i < count; i += 8) { EIGHT(sum += [super ping]); }
    return sum;
}
@end

static Derived *one;
static struct { id receiver; SEL selector; } sites[SITES];

static long answer(id self __attribute__((unused)), SEL cmd __attribute__((unused))) { return 1; }

static void build_sites(void) {
    char name[32];
    for (int i = 0; i < SELECTORS; i++) {
        snprintf(name, sizeof name, "method%dWith", i);
        sel_registerName(name);
    }
    for (int c = 0; c < CLASSES; c++) {
        SEL own[METHODS];
        snprintf(name, sizeof name, "Made%d", c);
        // ObjFW's runtime keeps the pointer.
        Class cls = objc_allocateClassPair(objc_getClass("Base"), strdup(name), 0);
        for (int m = 0; m < METHODS; m++) {
            snprintf(name, sizeof name, "method%dWith", next_random() % SELECTORS);
            own[m] = sel_registerName(name);
            class_addMethod(cls, own[m], (IMP)(void *)answer, "q16@0:8");
        }
        objc_registerClassPair(cls);
        id object = class_createInstance(cls, 0);
        for (int s = c; s < SITES; s += CLASSES) {
            sites[s].receiver = object;
            sites[s].selector = own[next_random() % METHODS];
        }
    }
}

static void send_one(long n) {
    long sum = 0;
    for (long i = 0; i < n; i += 8) { EIGHT(sum += [one ping]); }
    REQUIRE(sum == n);
}

static void send_class(long n) { for (long i = 0; i < n; i += 8) { EIGHT([Derived ping]); } }
static void send_super(long n) { REQUIRE([one pingSuper:n] == n); }

static void send_spread(long n) {
    long sum = 0;
    for (long i = 0; i < n; i++) {
        id receiver = sites[i % SITES].receiver;
        SEL selector = sites[i % SITES].selector;
        sum += ((long (*)(id, SEL))(void *)objc_msg_lookup(receiver, selector))(receiver, selector);
    }
    REQUIRE(sum == n);
}

// GCC's runtime has neither.
extern id objc_retain(id object) __attribute__((weak));
extern void objc_release(id object) __attribute__((weak));

static void retain_release(long n) {
    id (*volatile retain)(id) = objc_retain;
    void (*volatile release)(id) = objc_release;
    for (long i = 0; i < n; i++) release(retain(one));
}

static const struct { const char *name; void (*run)(long); } rows[] = {
    {"send-one", send_one},
    {"send-class", send_class},
    {"send-super", send_super},
    {"send-spread", send_spread},
    {"retain-release", retain_release},
};

int main(int argc, char **argv) {
    for (size_t r = 0; argc == 2 && r < COUNT_OF(rows); r++) {
        if (strcmp(argv[1], rows[r].name)) continue;
        park_second_thread();
        one = class_createInstance(objc_getClass("Derived"), 0);
        REQUIRE([one ping] == 1);
        build_sites();
        report(rows[r].name, best_time(rows[r].run, 1 << 21));
        return 0;
    }
    fputs("usage: lookup ROW\n", stderr);
    return 2;
}
