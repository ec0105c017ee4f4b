// The whole bytes of resident memory that each of many live objects of SIZE bytes takes.
//
// Usage: footprint SIZE
#include "measure.h"
#include "root.h"

enum { COUNT = 500000 };

static void make(long count, size_t size) {
    Class root = objc_getClass("Root");
    for (long i = 0; i < count; i++) REQUIRE(class_createInstance(root, size - class_getInstanceSize(root)));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    size_t size = atol(argv[1]);
    make(COUNT / 100, size);
    resident_kib();
    long before = resident_kib();
    make(COUNT, size);
    report("bytes", ((resident_kib() - before) * 1024 + COUNT / 2) / COUNT);
    return 0;
}
