// A short tour of the runtime, under ARC. `make run` builds and runs it.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>

@protocol Speaker
- (const char *)sound;
@end

@interface Animal : NSObject <Speaker>
@property(weak) Animal *companion;
@property(copy) void (^onGoodbye)(void);
@end

@implementation Animal
- (const char *)sound { return "..."; }
- (void)dealloc { if (_onGoodbye) _onGoodbye(); }
@end

@interface Dog : Animal
@end

@implementation Dog
- (const char *)sound { return "Woof"; }
@end

@interface Animal (Speaking)
- (void)speak;
@end

@implementation Animal (Speaking)
- (void)speak { printf("  %s says %s\n", class_getName([self class]), [self sound]); }
@end

// Hands every message that it does not know to another object.
@interface Messenger : NSObject
@property id target;
@end

@implementation Messenger
- (id)forwardingTargetForSelector:(SEL)selector { (void)selector; return _target; }
@end

static void messages(void)
{
	puts("Classes, categories and forwarding");
	[[Animal new] speak];
	Messenger *messenger = [Messenger new];
	messenger.target = [Dog new];
	[(id)messenger speak];
}

static void lifetimes(void)
{
	puts("ARC, blocks and weak references");
	Animal *cat = [Animal new];
	@autoreleasepool {
		__attribute__((objc_precise_lifetime)) Dog *dog = [Dog new];
		const char *name = "Rex";
		dog.onGoodbye = ^{ printf("  %s is deallocated\n", name); };
		cat.companion = dog;
		printf("  the cat's companion is a %s\n", object_getClassName(cat.companion));
	}
	printf("  the cat's companion is now %s\n", cat.companion ? "still there" : "nil");
}

static void reflection(void)
{
	puts("Looking at a class, and changing it");
	unsigned count;
	objc_property_t *properties = class_copyPropertyList([Animal class], &count);
	for (unsigned i = 0; i < count; i++)
		printf("  Animal.%s: %s\n", property_getName(properties[i]), property_getAttributes(properties[i]));
	free(properties);

	IMP howl = imp_implementationWithBlock(^const char *(id self) { (void)self; return "Awoo"; });
	method_setImplementation(class_getInstanceMethod([Dog class], @selector(sound)), howl);
	[[Dog new] speak];
}

static void exceptions(void)
{
	puts("Exceptions");
	@try {
		@throw [Dog new];
	} @catch (Animal *animal) {
		printf("  caught a %s\n", object_getClassName(animal));
	} @finally {
		puts("  and cleaned up");
	}
}

int main(void)
{
	@autoreleasepool {
		messages();
		lifetimes();
		reflection();
		exceptions();
	}
}
