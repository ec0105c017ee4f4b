/* ARC's contract on objects that the Foundation allocates and counts, and blocks in its hands. */
#include "root.h"
#import <Foundation/Foundation.h>

@protocol Named
@property(copy) NSString *name;
@end

@interface Item : Root <Named>
@property(copy) NSString *name;
@property(strong) id next;
@property(weak) id owner;
@property(copy) void (^action)(void);
@property int changes;
@end

@implementation Item
- (void)observeValueForKeyPath:(NSString *)UNUSED path ofObject:(id)UNUSED object change:(NSDictionary *)UNUSED change
	context:(void *)UNUSED context { self.changes++; }
- (BOOL)failWithError:(NSError **)error
{
	*error = [NSError errorWithDomain:@"test" code:7 userInfo:@{ @"item" : [Item new] }];
	return NO;
}
- (int)resultOf:(int (^)(void))block { return block(); }
- (void)perform:(void (^)(void))block { block(); }
@end

static __weak id watched;
static int careful_ends;

static void check_dying(id object)
{
	__weak id late = object;
	EXPECT(!watched && !late);
	/* This would leave the freed object in the pool. */
	UNUSED __autoreleasing id pooled = object;
	careful_ends++;
}

@interface Careful : Item @end
@implementation Careful
- (void)dealloc { check_dying(self); }
@end

@interface Proxy : NSProxy
@property(strong) id target;
@end
@implementation Proxy
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector { return [_target methodSignatureForSelector:selector]; }
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:_target]; }
- (void)dealloc { check_dying(self); }
@end

@interface Failure : NSError
@property(strong) Item *item;
@end
@implementation Failure @end

/* It reads an ivar of a class that gcc compiled. */
@interface Formatter : NSDateFormatter @end
@implementation Formatter
- (NSString *)formatFromIvar { return _dateFormat; }
@end

@interface Stack : NSArray { @public NSMutableArray *storage; } @end
@implementation Stack
- (id)initWithObjects:(const id[])UNUSED objects count:(NSUInteger)UNUSED count { return self; }
- (NSUInteger)count { return storage.count; }
- (id)objectAtIndex:(NSUInteger)index { return storage[index]; }
@end

static void properties_and_associations(void)
{
	KEPT Item *item = [Item new];
	NSMutableString *name = [@"one" mutableCopy];
	item.name = name;
	[name appendString:@" more"];
	EXPECT([item.name isEqual:@"one"]);
	[item setValue:[Item new] forKey:@"next"];
	EXPECT([[item valueForKey:@"next"] conformsToProtocol:@protocol(Named)]);
	objc_setAssociatedObject(item, &watched, [Item new], OBJC_ASSOCIATION_RETAIN);
	objc_setAssociatedObject(name, &watched, [Item new], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	CHECK_EQ(live, 4);
}

@interface Watcher : Root { @public __unsafe_unretained Item *owner; } @end
@implementation Watcher
- (void)dealloc
{
	EXPECT([owner isKindOfClass:[Item class]]);
	check_dying(owner);
}
@end

static void association_messages_its_owner(void)
{
	KEPT Item *item = [Item new];
	Watcher *watcher = [Watcher new];
	watcher->owner = item;
	objc_setAssociatedObject(item, &watched, watcher, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

static void literals_and_errors(void)
{
	NSMutableDictionary *map = [@{ @"list" : @[ @"x", @2.5, @YES, [Item new] ] } mutableCopy];
	map[@"sum"] = @(1 + 2);
	EXPECT([map[@"list"][0] isEqual:@"x"] && [map[@"sum"] intValue] == 3);
	NSError *error;
	EXPECT(![map[@"list"][3] failWithError:&error] && error.code == 7);
	EXPECT(![NSJSONSerialization JSONObjectWithData:[NSData dataWithBytes:"{" length:1] options:0 error:&error]);
	EXPECT(error.code != 7);
}

static void exceptions(void)
{
	int caught = 0;
	@try {
		KEPT Item *item = [Item new];
		[@[ item ] objectAtIndex:3];
	} @catch (NSException *exception) { caught += [exception.name isEqual:NSRangeException]; }
	@try {
		@throw [NSException exceptionWithName:@"Own" reason:nil userInfo:@{ @"item" : [Item new] }];
	} @catch (NSException *exception) { caught += [exception.name isEqual:@"Own"]; }
	@try {
		[(id)[Item new] count];
	} @catch (NSException *exception) { caught += [exception.name isEqual:NSInvalidArgumentException]; }
	NSMutableArray *list = [@[ @1, @2 ] mutableCopy];
	@try {
		for (id each in list) [list addObject:each];
	} @catch (NSException *exception) { caught++; }
	CHECK_EQ(caught, 4);
}

static void subclasses(void)
{
	Failure *failure = [[Failure alloc] initWithDomain:@"test" code:42 userInfo:nil];
	failure.item = [Item new];
	EXPECT(failure.code == 42 && [failure.domain isEqual:@"test"]);
	EXPECT([[[[Formatter alloc] initWithDateFormat:@"%Y" allowNaturalLanguage:NO] formatFromIvar] isEqual:@"%Y"]);
	Stack *stack = [Stack new];
	stack->storage = [@[ failure.item, failure ] mutableCopy];
	EXPECT(stack.lastObject == failure);
}

static void weak_references(void)
{
	id (^makers[])(void) = {
		^{ return [NSMutableArray new]; },
		^{ return [NSString stringWithFormat:@"%d", careful_ends]; },
		/* These two override -release. */
		^{ return [NSIndexPath indexPathWithIndex:3]; },
		^{ return [Proxy alloc]; },
		^{ return [Careful new]; },
	};
	careful_ends = 0;
	for (int i = 0; i < 10; i++) {
		@autoreleasepool {
			KEPT id object = makers[i / 2]();
			if (i % 2) {
				watched = object;
				EXPECT(watched == object);
			}
		}
		EXPECT(!watched);
	}
	CHECK_EQ(careful_ends, 4);
	__weak id literal = @"a literal", cls = [Item class];
	EXPECT(literal && cls);
}

static void observed_objects(void)
{
	Item *observer = [Item new];
	@autoreleasepool {
		KEPT Careful *item = [Careful new];
		watched = item;
		[item addObserver:observer forKeyPath:@"owner" options:NSKeyValueObservingOptionNew context:NULL];
		item.owner = observer;
		item.next = [Item new];
		EXPECT(observer.changes == 1 && watched == item && item.owner == observer);
		[item removeObserver:observer forKeyPath:@"owner"];
	}
	EXPECT(!watched);
}

static void proxies(void)
{
	Proxy *proxy = [Proxy alloc];
	proxy.target = [Item new];
	Item *item = (Item *)proxy, *captured = [Item new];
	item.name = @"far";
	EXPECT([item.name isEqual:@"far"]);
	CHECK_EQ([item resultOf:^{ return captured.changes + 5; }], 5);
}

static int calls;

/* Overwrites the frames in which blocks were made. */
NOINLINE static void scribble(void)
{
	volatile char bytes[4096];
	for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = 0x5a;
}

#define CALLED(item) (expect_alive(item), __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST))
static void expect_alive(Item *item) { CHECK_EQ(item->alive, ALIVE); }

NOINLINE static NSArray *make_blocks(void)
{
	Item *item = [Item new];
	__block Item *shared = [Item new];
	item.action = ^{ CALLED(shared); };
	return @[ ^{ CALLED(item); }, [^{ CALLED(shared); } copy], item.action, ^{ calls++; } ];
}

static void ask_stack_block(void *address)
{
	__unsafe_unretained id block = (__bridge id)address;
	CHECK_STR(object_getClassName(block), "_NSConcreteStackBlock");
	EXPECT([block isKindOfClass:[NSObject class]] && [block respondsToSelector:@selector(copy)]);
	EXPECT([block conformsToProtocol:@protocol(NSCopying)] && [block description].length);
}

static void blocks_as_objects(void)
{
	NSArray *blocks = make_blocks();
	scribble();
	calls = 0;
	for (void (^block)(void) in [NSSet setWithArray:[[NSArray alloc] initWithArray:blocks copyItems:YES]]) block();
	CHECK_EQ(calls, 4);
	watched = blocks[0];
	EXPECT(watched == blocks[0]);
	ask_stack_block((__bridge void *)^{ (void)blocks; });
}

NOINLINE static void set_block(NSInvocation *invocation, __unsafe_unretained void (^block)(void))
{
	[invocation setArgument:&block atIndex:2];
}

NOINLINE static void record(NSUndoManager *undo, NSInvocation *invocation, Item *target)
{
	Item *item = [Item new];
	[undo beginUndoGrouping];
	[(Item *)[undo prepareWithInvocationTarget:target] perform:^{ CALLED(item); }];
	[undo endUndoGrouping];
	[invocation retainArguments];
	set_block(invocation, ^{ CALLED(item); });
}

static void invocations(void)
{
	KEPT Item *target = [Item new];
	NSUndoManager *undo = [NSUndoManager new];
	[undo setGroupsByEvent:NO];
	NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:[target methodSignatureForSelector:@selector(perform:)]];
	invocation.selector = @selector(perform:);
	record(undo, invocation, target);
	scribble();
	calls = 0;
	[undo undo];
	[invocation invokeWithTarget:target];
	CHECK_EQ(calls, 2);
}

NOINLINE static void enqueue(NSOperationQueue *queue)
{
	Item *item = [Item new];
	void (^on_heap)(void) = ^{ CALLED(item); };
	[queue addOperationWithBlock:^{ CALLED(item); }];
	[queue addOperationWithBlock:on_heap];
	NSBlockOperation *operation = [NSBlockOperation blockOperationWithBlock:on_heap];
	[operation addExecutionBlock:^{ CALLED(item); }];
	[queue addOperation:operation];
}

static void operations(void)
{
	NSOperationQueue *queue = [NSOperationQueue new];
	queue.suspended = YES;
	calls = 0;
	@autoreleasepool { enqueue(queue); }
	scribble();
	queue.suspended = NO;
	[queue waitUntilAllOperationsAreFinished];
	CHECK_EQ(calls, 4);
}

NOINLINE static void schedule(void)
{
	Item *item = [Item new];
	[NSTimer scheduledTimerWithTimeInterval:0 repeats:NO block:^(UNUSED NSTimer *timer) { CALLED(item); }];
	/* Invalidating it must end the cycle, though not while the block runs. */
	item.next = [NSTimer scheduledTimerWithTimeInterval:0 repeats:YES block:^(NSTimer *timer) {
		[timer invalidate];
		CALLED(item);
	}];
}

static void timers(void)
{
	calls = 0;
	@autoreleasepool { schedule(); }
	scribble();
	while (calls < 2) [[NSRunLoop currentRunLoop] runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
}

NOINLINE static id observe(NSNotificationCenter *center)
{
	Item *item = [Item new];
	return [center addObserverForName:@"ping" object:nil queue:nil usingBlock:^(UNUSED NSNotification *note) { CALLED(item); }];
}

static void notifications(void)
{
	NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
	id observer = observe(center);
	scribble();
	calls = 0;
	[center postNotificationName:@"ping" object:nil];
	[center removeObserver:observer];
	[center postNotificationName:@"ping" object:nil];
	CHECK_EQ(calls, 1);
	/* Version 1.28 returns the observer with an owner that it never lets go. */
	if (GNUSTEP_BASE_MINOR_VERSION == 28) ((void (*)(id))(void *)objc_release)(observer);
}

NOINLINE static NSSortDescriptor *descending(void)
{
	Item *item = [Item new];
	return [NSSortDescriptor sortDescriptorWithKey:@"self" ascending:YES comparator:^(id one, id other) {
		CALLED(item);
		return [(NSNumber *)other compare:one];
	}];
}

NOINLINE static NSPredicate *odd(void)
{
	Item *item = [Item new];
	return [NSPredicate predicateWithBlock:^BOOL(id number, UNUSED NSDictionary *bindings) { return CALLED(item) && [number intValue] % 2; }];
}

static void comparators(void)
{
	NSSortDescriptor *order = descending();
	NSPredicate *filter = odd();
	scribble();
	NSArray *sorted = [[@[ @1, @3, @2 ] sortedArrayUsingDescriptors:@[ order ]] filteredArrayUsingPredicate:filter];
	EXPECT([sorted isEqual:@[ @3, @1 ]]);
	EXPECT([[sorted sortedArrayUsingComparator:^(NSNumber *one, id other) { return [one compare:other]; }] isEqual:@[ @1, @3 ]]);
}

static char handler_key;

NOINLINE static void keep_handler(NSProgress *progress)
{
	Item *item = [Item new];
	void (^cancelled)(void) = ^{ CALLED(item); };
	objc_setAssociatedObject(progress, &handler_key, cancelled, OBJC_ASSOCIATION_RETAIN);
	[progress setCancellationHandler:cancelled];
}

/* What the manual advises where the Foundation mishandles a block. */
static void workarounds(void)
{
	NSProgress *progress = [NSProgress progressWithTotalUnitCount:1];
	keep_handler(progress);
	scribble();
	calls = 0;
	[progress cancel];
	CHECK_EQ(calls, 1);

	NSPredicate *copy = [odd() predicateWithSubstitutionVariables:@{}];
	EXPECT([copy evaluateWithObject:@1]);

	NSOperationQueue *queue = [NSOperationQueue new];
	__weak NSOperationQueue *weak_queue = queue;
	NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
	id observer = [center addObserverForName:@"ping" object:nil queue:nil usingBlock:^(NSNotification *note) {
		[weak_queue addOperationWithBlock:^{ CALLED(note.object); }];
	}];
	calls = 0;
	[center postNotificationName:@"ping" object:[Item new]];
	[queue waitUntilAllOperationsAreFinished];
	[center removeObserver:observer];
	CHECK_EQ(calls, 1);
}

int main(int count, char **arguments)
{
#define PART(name) { #name, name }
	const struct { const char *name; void (*run)(void); } checks[] = {
		PART(properties_and_associations), PART(literals_and_errors), PART(exceptions), PART(subclasses),
		PART(weak_references), PART(observed_objects), PART(proxies), PART(blocks_as_objects),
		PART(operations), PART(timers), PART(notifications), PART(comparators),
		PART(association_messages_its_owner), PART(invocations), PART(workarounds),
	};
	for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
		if (count > 1 && strcmp(arguments[1], checks[i].name)) continue;
		@autoreleasepool { checks[i].run(); }
		/* A queue's thread lets go of its last operation a moment after that has finished. */
		for (int tries = 0; live && tries < 2000; tries++) usleep(5000);
		if (live) FAIL("%s left %ld objects", checks[i].name, live);
	}
	return 0;
}
