/* Only <objc/runtime.h> takes the name Category, and in libobjc2's dialect not even that. */
// test-needs: !gcc-abi
// test-link: nsobject
#import <objc/NSObject.h>
#ifndef __NEXT_RUNTIME__
#  import <objc/runtime.h>
#endif

#include "check.h"

@interface Category : NSObject @end
@implementation Category @end

int main(void)
{
	CHECK_STR(class_getName([Category class]), "Category");
	return 0;
}
