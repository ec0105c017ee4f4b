/* Protocols and blocks that are in use get their new root without its +initialize, which would find its
 * library half loaded. Their next message sends it. */
// test-needs: blocks
// test-plugin: late self -DPLUGIN
// test-case: protocol
// test-case: block
#include "check.h"
#include <objc/runtime.h>

#ifdef PLUGIN
int initializations;

__attribute__((objc_root_class))
@interface NSObject { Class isa; } @end
@implementation NSObject
+ (void)initialize { initializations += self == objc_getClass("NSObject"); }
@end
#else
#include <dlfcn.h>
#include <objc/Object.h>

BOOL objc_create_block_classes_as_subclasses_of(Class root);

@protocol Marked
- (id)copy;
@end

static void send_message(const char *receiver)
{
	if (!strcmp(receiver, "protocol")) EXPECT([(id)@protocol(Marked) isEqual:(id)@protocol(Marked)]);
	else EXPECT([(id<Marked>)^{} copy]);
}

int main(UNUSED int count, char **arguments)
{
	send_message(arguments[1]);
	send_message(arguments[1]);
	int *initializations = dlsym(dlopen("./late.so", RTLD_NOW), "initializations");
	EXPECT(objc_create_block_classes_as_subclasses_of(objc_getClass("NSObject")));
	EXPECT(class_getSuperclass(objc_getClass("Protocol")) == objc_getClass("NSObject"));
	CHECK_EQ(*initializations, 0);
	send_message(arguments[1]);
	CHECK_EQ(*initializations, 1);
	return 0;
}
#endif
