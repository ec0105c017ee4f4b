/* With neither the header nor the start-up object, the first use says how to link. */
// test-needs: apple
// test-link: plain
// test-exit: abort
// test-stderr: was never registered
// test-stderr: pkg-config
// test-case: send
// test-case: allocate
// test-case: inspect
#include "check.h"

const char *class_getName(Class cls);

__attribute__((objc_root_class))
@interface Lost {
	Class isa;
}
@end
@implementation Lost
+ (id)alloc { return (id)0; }
+ (void)ping {}
@end

extern char lost_class __asm__("OBJC_CLASS_$_Lost");

int main(int argc UNUSED, char **argv)
{
	if (!strcmp(argv[1], "send")) [Lost ping];
	if (!strcmp(argv[1], "allocate")) [Lost alloc];
	if (!strcmp(argv[1], "inspect")) class_getName((Class)(void *)&lost_class);
	return 0;
}
