// The same from Objective-C++, where the C++ library holds the exception.
// test-needs: clang !gcc-abi !objfw
// test-case: libstdc++
// test-case: libc++
// test-needs: libc++
// test-flags: -stdlib=libc++
// test-link-flags: -stdlib=libc++
#include "foreign.m"
