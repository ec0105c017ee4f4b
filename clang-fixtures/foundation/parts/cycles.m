/* Each class named Via… is in a retain cycle through the Foundation, and each named Mimic… only looks so.
 * The program first shows that: it drops every one and prints those that were not deallocated. With an
 * argument it keeps them all, in variables or in an array, so that the report has to tell them apart. */
#import <Foundation/Foundation.h>

@interface Subject : NSObject <NSCopying, NSCacheDelegate> { @public id held; }
@end

static const char *names[64];
static int count;
static id kept[64];
static NSMutableArray *array_of_kept;

@implementation Subject
- (id)copyWithZone:(NSZone *)zone { return (void)zone, self; }
- (void)fire:(id)sender { (void)sender; }
- (void)cache:(NSCache *)cache willEvictObject:(id)object { (void)cache, (void)object; }
- (void)dealloc
{
	[[NSNotificationCenter defaultCenter] removeObserver:self];
	for (int i = 0; i < count; i++) if (!strcmp(names[i], object_getClassName(self))) names[i] = "";
}
@end

/* In each, `it` is the subject, and the value of the last expression is what it holds. */
#define CASES(CASE) \
	CASE(ViaArray, [NSArray arrayWithObjects:@"first", it, nil]) \
	CASE(ViaMutableArray, [NSMutableArray arrayWithObject:it]) \
	CASE(ViaNestedArrays, [NSMutableArray arrayWithObject:[NSSet setWithObject:[NSArray arrayWithObject:it]]]) \
	CASE(ViaDictionaryValue, [NSDictionary dictionaryWithObject:it forKey:@"key"]) \
	CASE(ViaDictionaryKey, [NSMutableDictionary dictionaryWithObject:@"value" forKey:it]) \
	CASE(ViaOrderedSet, [NSOrderedSet orderedSetWithObject:it]) \
	CASE(ViaCountedSet, [NSCountedSet setWithObject:it]) \
	CASE(ViaEnumerator, [[NSMutableArray arrayWithObject:it] objectEnumerator]) \
	CASE(ViaMapTable, id table = [NSMapTable strongToStrongObjectsMapTable]; [table setObject:it forKey:@"key"]; table) \
	CASE(ViaHashTable, id table = [NSHashTable hashTableWithOptions:0]; [table addObject:it]; table) \
	CASE(ViaCache, id cache = [NSCache new]; [cache setObject:it forKey:@"key"]; cache) \
	CASE(ViaTimerTarget, [NSTimer timerWithTimeInterval:9 target:it selector:@selector(fire:) userInfo:nil repeats:YES]) \
	CASE(ViaTimerInfo, [NSTimer timerWithTimeInterval:9 target:@"" selector:@selector(self) userInfo:it repeats:YES]) \
	CASE(ViaOperation, [[NSInvocationOperation alloc] initWithTarget:it selector:@selector(fire:) object:nil]) \
	CASE(ViaThread, [[NSThread alloc] initWithTarget:it selector:@selector(fire:) object:nil]) \
	CASE(ViaException, [NSException exceptionWithName:@"" reason:@"" userInfo:[NSDictionary dictionaryWithObject:it forKey:@""]]) \
	CASE(ViaNotification, [NSNotification notificationWithName:@"name" object:it]) \
	CASE(ViaBlockInArray, [NSArray arrayWithObject:[^{ [it fire:nil]; } copy]]) \
	CASE(MimicNonretainedValue, [NSValue valueWithNonretainedObject:it]) \
	CASE(MimicPointerValue, [NSValue valueWithPointer:(__bridge void *)it]) \
	CASE(MimicAddressInData, void *address = (__bridge void *)it; [NSData dataWithBytes:&address length:sizeof address]) \
	CASE(MimicDelegate, id cache = [NSCache new]; [cache setDelegate:it]; cache) \
	CASE(MimicRemovedElement, id array = [NSMutableArray arrayWithObjects:@"first", it, nil]; [array removeLastObject]; array) \
	CASE(MimicRemovedValue, id map = [NSMutableDictionary dictionaryWithObject:it forKey:@""]; [map removeAllObjects]; map) \
	CASE(MimicOpaqueTable, id table = [NSHashTable hashTableWithOptions:NSPointerFunctionsOpaqueMemory \
		| NSPointerFunctionsOpaquePersonality]; [table addObject:it]; table) \
	CASE(MimicObserver, id center = [NSNotificationCenter defaultCenter]; \
		[center addObserver:it selector:@selector(fire:) name:@"name" object:nil]; center) \
	CASE(MimicOwnCenter, id center = [NSNotificationCenter new]; \
		[center addObserver:it selector:@selector(fire:) name:@"name" object:nil]; center) \
	CASE(MimicInvocationTarget, NSInvocation *call = [NSInvocation invocationWithMethodSignature: \
		[it methodSignatureForSelector:@selector(fire:)]]; [call setTarget:it]; call) \
	CASES_WITH_BLOCKS(CASE)

/* Debian's Foundation was compiled without blocks. */
#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
#if __OBJC_GNUSTEP_RUNTIME_ABI__ >= 20
#define CASES_WITH_BLOCKS(CASE) \
	CASE(ViaBlockOperation, [NSBlockOperation blockOperationWithBlock:^{ [it fire:nil]; }]) \
	CASE(ViaObserverBlock, [[NSNotificationCenter defaultCenter] addObserverForName:@"name" object:nil queue:nil \
		usingBlock:^(NSNotification *note) { [it fire:note]; }]) \
	CASE(MimicWeakCapture, __weak id weak = it; [NSBlockOperation blockOperationWithBlock:^{ [weak fire:nil]; }])
#endif
#endif
#ifndef CASES_WITH_BLOCKS
#define CASES_WITH_BLOCKS(CASE)
#endif

#define DEFINE(name, ...) @interface name : Subject @end @implementation name @end
CASES(DEFINE)

#define MAKE(name, ...) @autoreleasepool { \
	name *it = [name new]; \
	it->held = ({ __VA_ARGS__; }); \
	if (!strcmp(keeper, "variables")) kept[count] = it; \
	[array_of_kept addObject:it]; \
	names[count++] = #name; \
}

int main(int argument_count, char **arguments)
{
	const char *keeper = arguments[argument_count - 1];
	if (!strcmp(keeper, "array")) array_of_kept = [NSMutableArray new];
	CASES(MAKE)
	for (int i = 0; i < count; i++) if (*names[i]) puts(names[i]);
	return 0;
}
