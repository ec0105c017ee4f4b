/* What the debuggers look at. The tests find their lines by the comments that begin with "at". */
#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if __has_feature(objc_arc)
#define UNOWNED __unsafe_unretained
#define WEAK __weak
#define STORE_WEAK(variable, object) (variable = object)
#define DROP(variable) (variable = nil)
#define AUTORELEASE(object) do { __autoreleasing id pooled = object; (void)pooled; } while (0)
#define FROM_ADDRESS(address) ((__bridge id)(void *)(address))
#else
#define UNOWNED
#define WEAK
#define STORE_WEAK(variable, object) objc_storeWeak(&variable, object)
#define DROP(variable) ([variable release], variable = nil)
#define AUTORELEASE(object) [[object retain] autorelease]
#define FROM_ADDRESS(address) ((id)(address))
#endif

/* GCC cannot encode a bit-field of _Bool. */
#ifdef __clang__
typedef _Bool Flag;
#else
typedef unsigned Flag;
#endif
typedef struct Place { long x, y, z; } Place;

@protocol Pet
- (int)speak;
@end

@interface Animal : NSObject {
@public
	int _age;
	NSString *_name;
}
@property(readonly) int age;
+ (int)legs;
- (int)speak;
- (int)sleep;
@end

@interface Dog : Animal <Pet> {
@public
	double _weight;
	unsigned _isGood : 1;
	int _mood : 4;
	Flag _isWet : 1;
	Place _bed;
	short _walks[2];
	SEL _trick;
	Class _kind;
	WEAK id _friend;
	struct { int tag; } _collar;
	int _meals;
}
@property(nonatomic, getter=mealsEaten, setter=eat:) int meals;
- (Place)bed;
- (double)weightTimes:(float)factor plus:(int)more;
- (int)nap;
- (void)fail;
@end

@interface Dog (Unlisted)
- (int)fetch;
- (int)wag;
@end

/* Hands every message on. */
@interface Leash : NSObject { @public UNOWNED id _dog; } @end

@implementation Animal
@synthesize age = _age;
+ (int)legs
{
	return 4; /* at legs */
}
- (int)speak
{
	return 1; /* at Animal speak */
}
- (int)sleep
{
	return 2; /* at sleep */
}
@end

@implementation Dog
@synthesize meals = _meals;
- (void)eat:(int)meals
{
	_meals = meals;
}
- (int)speak
{
	return [super speak] + 10; /* at Dog speak */
}
- (id)init
{
	return self; /* at init */ }
- (Place)bed
{
	return _bed; /* at bed */
}
- (double)weightTimes:(float)factor plus:(int)more
{
	return _weight * factor + more;
}
- (int)nap
{
	return 3; /* at nap */
}
- (void)fail
{
	@throw self;
}
- (NSString *)description
{
	return [NSString stringWithUTF8String:"a good dog"];
}
@end

@implementation Leash
- (id)forwardingTargetForSelector:(SEL)selector
{
	(void)selector;
	return _dog;
}
@end

static int fetch(id self, SEL selector)
{
	return self && selector; /* at fetch */
}

static int send_messages(Dog *dog, Leash *leash)
{
	Dog *nobody = nil;
	int sum = 0;
	sum += [dog speak]; /* at uncached */
	sum += [dog speak]; /* at cached */
	sum += [Dog legs]; /* at class method */
	sum += [dog bed].z; /* at structure */
	sum += [nobody speak]; /* at nil */
	sum += [dog isProxy]; /* at no source */
	sum += [dog sleep]; /* at swizzled */
	sum += [dog fetch]; /* at added */
	sum += [(id)leash bed].x; /* at forwarded */
#ifdef __BLOCKS__
	sum += [dog wag]; /* at block method */
#endif
	Dog *puppy = [[Dog alloc] init]; /* at allocation */
	DROP(puppy); /* at after allocation */
	return sum;
}

int main(int count, char **arguments)
{
	void *pool = objc_autoreleasePoolPush();
	Dog *dog = [Dog new];
	Animal *cat = [Animal new], *gone = [Animal new], *animal = dog;
	Leash *leash = [Leash new];
	id anything = dog, nothing = nil, tiny = @"Rex", constant = @"Rex the \"second\"", wide = @"Žofka";
	Class kind = [Dog class];
	SEL trick = @selector(weightTimes:plus:), wild_selector = (SEL)(void *)arguments;
	UNOWNED id freed = gone, wild = FROM_ADDRESS(0x1230), text = FROM_ADDRESS(arguments);
	WEAK id weak = nil, cleared = nil;

	dog->_age = 3, dog->_name = tiny, dog->_weight = 7.5, dog->_isGood = 1, dog->_mood = -2;
	dog->_bed = (Place){1, 2, 3}, dog->_walks[1] = 9, dog->_trick = @selector(speak), dog->_kind = kind;
	dog->_isWet = 1, dog->_collar.tag = 77, cat->_age = 12, leash->_dog = dog;
	STORE_WEAK(dog->_friend, cat);
	STORE_WEAK(weak, dog);
	STORE_WEAK(cleared, gone);
	AUTORELEASE(cat);
	AUTORELEASE(leash);
	class_addMethod(kind, @selector(fetch), (IMP)(void *)fetch, "i@:");
	class_addMethod(kind, @selector(sleep), class_getMethodImplementation(kind, @selector(nap)), "i@:");
	objc_registerClassPair(objc_allocateClassPair(kind, "Made \"at\" run time", 0));
#ifdef __BLOCKS__
	__block int shared = 40;
	int (^block)(id) = ^(id receiver) {
		return receiver == cat ? 0 : shared + count; /* at block */
	};
#if __has_feature(objc_arc)
	/* More than the library has trampolines for, so the next is a mapped one. */
	for (int made = 0; made < 2000; made++)
		imp_implementationWithBlock(block);
#endif
	class_addMethod(kind, @selector(wag), imp_implementationWithBlock(block), "i@:");
	shared++;
#endif
	DROP(gone);

	int sum = send_messages(dog, leash); /* at ready */
	if (count > 1 && arguments[1][0] == 'z')
		[freed speak]; /* at zombie */
	if (count > 1 && arguments[1][0] == 'a')
		abort();
	objc_autoreleasePoolPop(pool);
	if (count > 1 && arguments[1][0] == 'm')
		AUTORELEASE(cat); /* at mistake */
	printf("finished with %s\n", sum > 0 ? "a sum" : "nothing");
	(void)animal, (void)anything, (void)nothing, (void)constant, (void)wide, (void)trick, (void)wild_selector;
	(void)wild, (void)text;
	return 0;
}
