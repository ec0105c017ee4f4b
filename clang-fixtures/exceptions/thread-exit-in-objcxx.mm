// The same from Objective-C++, where @finally hands the forced unwind to the C++ library.
// test-needs: clang
// test-case: libstdc++
// test-case: libc++
// test-needs: libc++
// test-matrix: few
// test-flags: -stdlib=libc++
// glibc unwinds with libgcc, so that must come before the libunwind that libc++ brings.
// test-link-flags: -stdlib=libc++ -Wl,--no-as-needed -lgcc_s
#include "thread-exit.m"
