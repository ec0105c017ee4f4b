/* A real Foundation, built for the gnustep-2 ABI, through each hook and convention that it shares
 * with the runtime. */
// test-needs: gnustep-2 native
// test-link: foundation
#import <Foundation/Foundation.h>
#include "check.h"

static _Atomic int live;

@interface Item : NSObject
@property(copy) NSString *name;
@property long changes;
@end

@implementation Item
- (id)init
{
	live++;
	return [super init];
}
- (void)dealloc { live--; }
- (NSRange)doubled:(NSRange)range { return NSMakeRange(range.location * 2, range.length * 2); }
- (void)observeValueForKeyPath:(NSString *)UNUSED path ofObject:(id)UNUSED object
	change:(NSDictionary *)UNUSED change context:(void *)UNUSED context
{
	self.changes++;
}
@end

@interface Relay : NSProxy
@property id target;
@end

@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector { return [_target methodSignatureForSelector:selector]; }
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:_target]; }
@end

static void literals(void)
{
	NSDictionary *table = @{@"tiny" : @1, @"too long for a tagged pointer" : @2.5};
	CHECK_EQ([table[@"tiny"] intValue], 1);
	EXPECT([table[[@"too long for " stringByAppendingString:@"a tagged pointer"]] doubleValue] == 2.5);
}

static void pools_and_weak_references(void)
{
	__weak Item *weak;
	NSHashTable *table = [NSHashTable weakObjectsHashTable];
	@autoreleasepool {
		NSArray *array = [NSArray arrayWithObject:[Item new]];
		weak = array[0];
		[table addObject:weak];
		EXPECT([table containsObject:array[0]]);
	}
	EXPECT(!weak);
	EXPECT(![table anyObject]);
}

static void blocks(void)
{
	Item *item = [Item new];
	NSMutableArray *actions = [NSMutableArray array];
	for (long step = 1; step <= 3; step++) [actions addObject:[^{ item.changes += step; } copy]];
	for (void (^action)(void) in actions) action();
	CHECK_EQ(item.changes, 6);
}

static void forwarding(void)
{
	Relay *relay = [Relay alloc];
	relay.target = [Item new];
	CHECK_EQ([(Item *)relay doubled:NSMakeRange(2, 3)].length, 6);
}

static void observing(void)
{
	Item *watched = [Item new], *observer = [Item new];
	[watched addObserver:observer forKeyPath:@"name" options:0 context:NULL];
	watched.name = @"first";
	[watched setValue:@"second" forKey:@"name"];
	[watched removeObserver:observer forKeyPath:@"name"];
	CHECK_EQ(observer.changes, 2);
	CHECK_STR([watched.name UTF8String], "second");
}

static void exceptions(void)
{
	@try {
		[(Item *)[NSObject new] name];
	} @catch (NSException *exception) {
		EXPECT([[exception name] isEqual:NSInvalidArgumentException]);
		return;
	}
	FAIL("an unknown message raised nothing");
}

int main(void)
{
	void (*parts[])(void) = {literals, pools_and_weak_references, blocks, forwarding, observing, exceptions};
	for (size_t index = 0; index < sizeof parts / sizeof *parts; index++) {
		@autoreleasepool { parts[index](); }
		if (live) FAIL("part %zu left %d objects", index, live);
	}
	return 0;
}
