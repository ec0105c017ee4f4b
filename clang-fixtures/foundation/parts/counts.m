/* Prints retain counts that every runtime must agree on. Given an argument, it also checks the
 * calls that GCC's runtime lacks, and prints nothing for those. */
#import <Foundation/Foundation.h>
#include "check.h"
#include <dlfcn.h>

static int freed;

@interface Value : NSObject <NSCopying> @end
@implementation Value
- (id)copyWithZone:(NSZone *)zone { (void)zone; return [self retain]; }
- (void)dealloc { freed++; [super dealloc]; }
@end

@interface Holder : NSObject { id atomicRetain, plainRetain, atomicCopy, plainCopy, atomicAssign, plainAssign; }
@property(retain) id atomicRetain;
@property(nonatomic, retain) id plainRetain;
@property(copy) id atomicCopy;
@property(nonatomic, copy) id plainCopy;
@property(assign) id atomicAssign;
@property(nonatomic, assign) id plainAssign;
@end
@implementation Holder
@synthesize atomicRetain, plainRetain, atomicCopy, plainCopy, atomicAssign, plainAssign;
@end

static void show(const char *step, id value) { printf("%s: %d, freed %d\n", step, (int)[value retainCount], freed); }

static void use_property(SEL getter, SEL setter)
{
	puts(sel_getName(getter));
	Holder *holder = [Holder new];
	Value *value = [Value new];
	[holder performSelector:setter withObject:value];
	show("set", value);
	[holder performSelector:setter withObject:value];
	show("set again", value);
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	EXPECT([holder performSelector:getter] == value);
	show("read", value);
	[pool release];
	show("pool drained", value);
	[holder performSelector:setter withObject:@"a literal"];
	show("replaced", value);
	[holder performSelector:setter withObject:nil];
	[value release];
	[holder release];
	show("released", nil);
}

static void throw_and_catch(void)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	Value *value = [Value new];
	@try {
		@try { @throw value; } @catch (Value *caught) { show("caught", caught); @throw; }
	} @catch (id caught) {
		show("caught again", caught);
	}
	[pool release];
	show("after the handlers", value);
	[value release];
	show("released", nil);
}

#define FUNCTION(result, name, ...) result (*name)(__VA_ARGS__) = dlsym(runtime, #name)

static void check_arc_calls(void *runtime)
{
	FUNCTION(id, objc_retain, id);
	FUNCTION(void, objc_release, id);
	FUNCTION(id, objc_retainAutorelease, id);
	FUNCTION(id, objc_storeStrong, id *, id);
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	id value = [Value new], variable = nil;
	objc_storeStrong(&variable, objc_retainAutorelease(objc_retain(value)));
	CHECK_EQ([value retainCount], 4);
	[pool release];
	objc_storeStrong(&variable, nil);
	[value release];
	CHECK_EQ([value retainCount], 1);
	freed = 0;
	objc_release(value);
	CHECK_EQ(freed, 1);
}

static void check_associations(void *runtime)
{
	FUNCTION(void, objc_setAssociatedObject, id, void *, id, long);
	FUNCTION(id, objc_getAssociatedObject, id, void *);
	enum { ASSIGN = 0, RETAIN_NONATOMIC = 1, COPY_NONATOMIC = 3, RETAIN = 01401, COPY = 01403 };
	const long policies[] = { ASSIGN, RETAIN_NONATOMIC, COPY_NONATOMIC, RETAIN, COPY };
	for (int i = 0; i < 5; i++) {
		NSAutoreleasePool *pool = [NSAutoreleasePool new];
		id owner = [NSObject new], value = [Value new];
		objc_setAssociatedObject(owner, &freed, value, policies[i]);
		EXPECT(objc_getAssociatedObject(owner, &freed) == value);
		[pool release];
		CHECK_EQ([value retainCount], policies[i] == ASSIGN ? 1 : 2);
		[owner release];
		CHECK_EQ([value retainCount], 1);
		[value release];
	}
}

static void check_captures(void *runtime)
{
	FUNCTION(void, _Block_object_assign, id *, id, int);
	FUNCTION(void, _Block_object_dispose, id, int);
	enum { CAPTURED_OBJECT = 3 };
	id value = [Value new], field;
	_Block_object_assign(&field, value, CAPTURED_OBJECT);
	CHECK_EQ([value retainCount], 2);
	_Block_object_dispose(field, CAPTURED_OBJECT);
	CHECK_EQ([value retainCount], 1);
	[value release];
}

#ifdef __BLOCKS__
/* Foundation's own _Block_copy never copies clang's blocks, so GCC's runtime gives nothing to compare with. */
static void check_blocks(void *runtime)
{
	FUNCTION(id, objc_retainBlock, void *);
	FUNCTION(void, objc_release, id);
	Value *value = [Value new];
	id copy = objc_retainBlock(^{ return value; });
	CHECK_EQ([value retainCount], 2);
	objc_release(copy);
	CHECK_EQ([value retainCount], 1);
	[value release];
}
#endif

int main(int argc, char **argv UNUSED)
{
	use_property(@selector(atomicRetain), @selector(setAtomicRetain:));
	use_property(@selector(plainRetain), @selector(setPlainRetain:));
	use_property(@selector(atomicCopy), @selector(setAtomicCopy:));
	use_property(@selector(plainCopy), @selector(setPlainCopy:));
	use_property(@selector(atomicAssign), @selector(setAtomicAssign:));
	use_property(@selector(plainAssign), @selector(setPlainAssign:));
	throw_and_catch();
	if (argc > 1) {
		void *runtime = dlopen("libobjc.so.4.6", RTLD_LAZY | RTLD_NOLOAD);
		EXPECT(runtime);
		check_arc_calls(runtime);
		check_associations(runtime);
		check_captures(runtime);
#ifdef __BLOCKS__
		check_blocks(runtime);
#endif
	}
	return 0;
}
