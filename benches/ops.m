// One runtime operation per row, timed through the public C ABI only, so that the same binary
// runs on any library named libobjc.so.4.6. Prints "row<TAB>figure"; figures are nanoseconds per
// operation (best of several rounds) unless the row's name ends in "-kib".
//
// Usage: ops ROW     (no ROW: list the rows)
#include "measure.h"
#include "root.h"

#include <Block.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <string.h>

enum { CLASSES = 512, SELECTORS = 16384, METHODS = 24, SITES = 8192 };

@interface Leaf : Root { long a, b; }
@property(atomic, retain) id held;
@end

@implementation Leaf
- (long)pingSuper:(long)count {
    long sum = 0;
    for (long i = 0; i < count; i += 8) { EIGHT(sum += [super ping]); }
    return sum;
}
@end

static Leaf *one;
static SEL selectors[SELECTORS];
static char names[SELECTORS][24];
static struct { id receiver; SEL selector; } sites[SITES];

static long answer(id self __attribute__((unused)), SEL cmd __attribute__((unused))) { return 1; }

// As many selectors as an application with Foundation and a GUI library has.
static void register_selectors(void) {
    for (int i = 0; i < SELECTORS; i++) {
        snprintf(names[i], sizeof names[i], "method%dWith", i);
        selectors[i] = sel_registerName(names[i]);
    }
}

// Builds CLASSES classes, four deep, and SITES sends spread over their own and inherited methods.
static void build_hierarchy(void) {
    static int generation;
    static id objects[CLASSES];
    static SEL own[CLASSES][METHODS];
    Class parent = Nil;
    generation++;
    for (int c = 0; c < CLASSES; c++) {
        char name[32];
        snprintf(name, sizeof name, "Made%d_%d", generation, c);
        Class cls = objc_allocateClassPair(c % 4 ? parent : objc_getClass("Root"), name, 0);
        for (int m = 0; m < METHODS; m++) {
            own[c][m] = selectors[next_random() % SELECTORS];
            class_addMethod(cls, own[c][m], (IMP)(void *)answer, "q16@0:8");
        }
        objc_registerClassPair(cls);
        objects[c] = class_createInstance(parent = cls, 0);
    }
    for (int s = 0; s < SITES; s++) {
        int c = next_random() % CLASSES, ancestor = c - next_random() % (c % 4 + 1);
        sites[s].receiver = objects[c];
        sites[s].selector = own[ancestor][next_random() % METHODS];
    }
}

static void send_spread(long n) {
    long (*send)(id, SEL) = (long (*)(id, SEL))(void *)objc_msgSend, sum = 0;
    for (long i = 0; i < n; i++) sum += send(sites[i % SITES].receiver, sites[i % SITES].selector);
    if (sum != n) abort();
}

static void call_imp(long n) {
    long (*volatile imp)(id, SEL) = answer;
    for (long i = 0; i < n; i += 8) { EIGHT(imp(one, NULL)); }
}

// The least that any send can cost: a call within the image, then a jump through a pointer.
__attribute__((noinline, aligned(64))) static long jump_to(long (*volatile *method)(id, SEL)) {
    return ((long (*)(void))(void *)*method)();
}

static void call_and_jump(long n) {
    long (*volatile imp)(id, SEL) = answer, sum = 0;
    for (long i = 0; i < n; i += 8) { EIGHT(sum += jump_to(&imp)); }
    if (sum != n) abort();
}

extern long floor_send(long (**method)(id, SEL));

static void call_library(long n) {
    long (*imp)(id, SEL) = answer;
    for (long i = 0; i < n; i += 8) { EIGHT(floor_send(&imp)); }
}

extern long *floor_retain(long *count);
extern void floor_release(long *count);

static void two_atomics(long n) {
    long count = 0, *(*volatile retain)(long *) = floor_retain;
    void (*volatile release)(long *) = floor_release;
    for (long i = 0; i < n; i++) release(retain(&count));
}

static void send_one(long n) {
    long sum = 0;
    for (long i = 0; i < n; i += 8) { EIGHT(sum += [one ping]); }
    if (sum != n) abort();
}

static void send_class(long n) { for (long i = 0; i < n; i += 8) { EIGHT([Leaf ping]); } }
static void send_super(long n) { if ([one pingSuper:n] != n) abort(); }

static void send_lookup(long n) {
    SEL ping = @selector(ping);
    for (long i = 0; i < n; i += 8) { EIGHT(((long (*)(id, SEL))(void *)objc_msg_lookup(one, ping))(one, ping)); }
}

static void responds(long n) {
    Class cls = object_getClass(one);
    for (long i = 0; i < n; i += 2) {
        if (!class_respondsToSelector(cls, @selector(ping))) abort();
        if (class_respondsToSelector(cls, selectors[i & 15])) abort();
    }
}

static void retain_release(long n) {
    id (*volatile retain)(id) = objc_retain;
    void (*volatile release)(id) = objc_release;
    for (long i = 0; i < n; i++) release(retain(one));
}

static void alloc_free(long n) { for (long i = 0; i < n; i++) objc_release([[Leaf alloc] init]); }

static void autorelease(long n) {
    for (long i = 0; i < n; i += 64) {
        void *pool = objc_autoreleasePoolPush();
        for (int j = 0; j < 64; j++) objc_autorelease([[Leaf alloc] init]);
        objc_autoreleasePoolPop(pool);
    }
}

extern void arc_return_values(id object, long n);
static void return_value(long n) { arc_return_values(one, n); }

static void weak_load(long n) {
    id object = [[Leaf alloc] init], weak = nil;
    objc_initWeak(&weak, object);
    for (long i = 0; i < n; i++) objc_release(objc_loadWeakRetained(&weak));
    objc_destroyWeak(&weak);
    objc_release(object);
}

static void weak_life(long n) {
    for (long i = 0; i < n; i++) {
        id object = [[Leaf alloc] init], weak = nil;
        objc_initWeak(&weak, object);
        objc_release(object);
        if (objc_loadWeakRetained(&weak)) abort();
        objc_destroyWeak(&weak);
    }
}

static void property(long n) {
    Leaf *holder = [[Leaf alloc] init], *values[2] = {[[Leaf alloc] init], [[Leaf alloc] init]};
    for (long i = 0; i < n; i += 64) {
        void *pool = objc_autoreleasePoolPush();
        for (int j = 0; j < 64; j++) {
            holder.held = values[j & 1];
            if (holder.held != values[j & 1]) abort();
        }
        objc_autoreleasePoolPop(pool);
    }
}

static void associated_life(long n) {
    static char key;
    for (long i = 0; i < n; i++) {
        id object = [[Leaf alloc] init];
        objc_setAssociatedObject(object, &key, one, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        if (objc_getAssociatedObject(object, &key) != one) abort();
        objc_release(object);
    }
}

static void synchronized(long n) {
    id object = [[Leaf alloc] init];
    for (long i = 0; i < n; i++) @synchronized(object) { KEEP(i); }
    objc_release(object);
}

static void block_copy(long n) {
    id captured = one;
    for (long i = 0; i < n; i++) {
        __block long shared = i;
        void (^copy)(void) = Block_copy(^{ shared += (long)captured; });
        KEEP(copy);
        KEEP(shared);
        Block_release(copy);
    }
}

__attribute__((noinline)) static void thrower(void) { @throw one; }

static void throw_catch(long n) {
    for (long i = 0; i < n; i++) @try { thrower(); } @catch (Leaf *caught) { KEEP(caught); }
}

static void selector_by_name(long n) {
    for (long i = 0; i < n; i++) KEEP(sel_registerName(names[i % SELECTORS]));
}

static void class_by_name(long n) { for (long i = 0; i < n; i++) if (!objc_getClass("Leaf")) abort(); }

static void first_sends(long n) {
    for (long i = 0; i < n; i += CLASSES) build_hierarchy(), send_spread(SITES);
}

// Each of two threads works on objects of its own; a shared lock in the runtime shows here.
static void (*work_in_pair)(long);
static void *pair_thread(void *n) { return work_in_pair((long)n), NULL; }

static void in_pair(void (*work)(long), long n) {
    pthread_t other;
    work_in_pair = work;
    pthread_create(&other, NULL, pair_thread, (void *)n);
    work(n);
    pthread_join(other, NULL);
}

static void weak_load_pair(long n) { in_pair(weak_load, n); }
static void weak_life_pair(long n) { in_pair(weak_life, n); }

static const struct { const char *name; void (*run)(long); long count; } rows[] = {
    {"floor-indirect-call", call_imp, 1 << 22},
    {"floor-call-and-jump", call_and_jump, 1 << 22},
    {"floor-library-call", call_library, 1 << 22},
    {"floor-two-atomics", two_atomics, 1 << 20},
    {"send-one", send_one, 1 << 22},
    {"send-class", send_class, 1 << 22},
    {"send-super", send_super, 1 << 22},
    {"send-lookup", send_lookup, 1 << 22},
    {"send-spread", send_spread, 1 << 21},
    {"responds", responds, 1 << 21},
    {"retain-release", retain_release, 1 << 20},
    {"alloc-free", alloc_free, 1 << 19},
    {"autorelease", autorelease, 1 << 19},
    {"return-value", return_value, 1 << 19},
    {"weak-load", weak_load, 1 << 19},
    {"weak-life", weak_life, 1 << 17},
    {"weak-load-2-threads", weak_load_pair, 1 << 18},
    {"weak-life-2-threads", weak_life_pair, 1 << 16},
    {"atomic-property", property, 1 << 18},
    {"associated-life", associated_life, 1 << 11},
    {"synchronized", synchronized, 1 << 19},
    {"block-copy", block_copy, 1 << 18},
    {"throw-catch", throw_catch, 1 << 13},
    {"selector-by-name", selector_by_name, 1 << 18},
    {"class-by-name", class_by_name, 1 << 19},
    {"new-class-first-sends", first_sends, CLASSES},
    {"classes-kib", NULL, 0},
};

int main(int argc, char **argv) {
    for (size_t r = 0; r < COUNT_OF(rows); r++) {
        if (argc < 2) puts(rows[r].name);
        if (argc < 2 || strcmp(argv[1], rows[r].name)) continue;
        park_second_thread();
        register_selectors();
        one = [[Leaf alloc] init];
        long before = resident_kib();
        build_hierarchy();
        send_spread(SITES);
        report(rows[r].name, rows[r].run ? best_time(rows[r].run, rows[r].count) : resident_kib() - before);
        return 0;
    }
    if (argc > 1) fprintf(stderr, "ops: no row is named %s\n", argv[1]);
    return argc > 1;
}
