// The least that a Foundation program does. Prints its resident memory ("kib").
#include "measure.h"

#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSString *greeting = [@[ @"Hello there,", @"world" ] componentsJoinedByString:@" "];
        REQUIRE(greeting.length == 18);
    }
    report("kib", resident_kib());
    return 0;
}
