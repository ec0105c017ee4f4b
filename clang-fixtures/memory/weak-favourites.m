// An object that a thread keeps loading weakly is loaded without a lock. It must still die on time,
// whichever thread releases it, and its address must not be taken for that of a later object.
// test-matrix: few
#include "root.h"
#include <pthread.h>

enum { OFTEN = 40, OBJECTS = 200 };

static int deaths, custom_retains;

@interface Favourite : Root
@end

@implementation Favourite
- (void)dealloc {
    deaths++;
    [super dealloc];
}
@end

static void load_often(id *weak, id expected) {
    for (int i = 0; i < OFTEN; i++) {
        id loaded = objc_loadWeakRetained(weak);
        CHECK_EQ(loaded, expected);
        objc_release(loaded);
    }
}

static void *release(void *object) { return objc_release(object), NULL; }

static void *load_and_end(void *weak) {
    id object = objc_loadWeakRetained(weak);
    CHECK_EQ(object_getClass(object), [Favourite class]);
    load_often(weak, object);
    return release(object);
}

static void on_another_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, work, argument), 0);
    pthread_join(thread, NULL);
}

static id counting_retain(id self, __attribute__((unused)) SEL name) {
    custom_retains++;
    return objc_retain_fast_np(self);
}

int main(void) {
    id weak = nil;
    for (int i = 0; i < OBJECTS; i++) {
        id object = [[Favourite alloc] init];
        objc_storeWeak(&weak, object);
        load_often(&weak, object);
        if (i % 3 == 0) on_another_thread(load_and_end, &weak);
        CHECK_EQ(object_getRetainCount_np(object), 1);
        if (i % 2) on_another_thread(release, object);
        else objc_release(object);
        CHECK_EQ(deaths, i + 1);
        load_often(&weak, nil);
    }

    id object = [[Favourite alloc] init];
    objc_storeWeak(&weak, object);
    load_often(&weak, object);
    class_addMethod(object_getClass(object), sel_registerName("retain"), (IMP)(void *)counting_retain, "@@:");
    load_often(&weak, object);
    CHECK_EQ(custom_retains, OFTEN);
    CHECK_EQ(object_getRetainCount_np(object), 1);
    objc_release(object);
    CHECK_EQ(deaths, OBJECTS + 1);
    objc_destroyWeak(&weak);
}
