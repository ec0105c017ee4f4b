/* Manual code that answers each line of its input with a line, after doing what it says. */
#import <Foundation/Foundation.h>

/* It does not retain its session. */
@interface Connection : NSObject { @public id session; }
@end
@implementation Connection
@end

@interface Session : NSObject { @public NSMutableArray *pages; Connection *connection; }
@end
@implementation Session
- (id)init
{
	pages = [NSMutableArray new];
	connection = [Connection new];
	return connection->session = self;
}
- (void)dealloc { [pages release], [connection release], [super dealloc]; }
@end

static NSMutableDictionary *sessions;

static void open_sessions(void)
{
	if (!sessions) sessions = [NSMutableDictionary new];
	for (int i = 0; i < 7; i++) {
		Session *session = [Session new];
		[sessions setObject:session forKey:[NSNumber numberWithUnsignedLong:[sessions count]]];
		[session release];
	}
}

static void lose_sessions(void)
{
	for (int i = 0; i < 30; i++) [((Session *)[Session new])->pages addObject:[NSMutableData data]];
}

static void borrow(id object) { [object retain], [object release]; }
static void forget_to_release(id object) { [object retain]; }
static void release_unowned(id object) { [object release]; }

static void pass_around(void (*mistake)(id))
{
	Session *session = [Session new];
	NSArray *array = [[NSArray alloc] initWithObjects:session, nil];
	[[[NSDictionary alloc] initWithObjectsAndKeys:session, @"key", nil] release];
	borrow(session);
	mistake(session);
	[session release];
	[array release];
}

/* A pointer that is left over on the stack would hide a leak. */
static void wipe_stack(void)
{
	volatile char room[1 << 16];
	for (size_t i = 0; i < sizeof room; i++) room[i] = 0;
}

int main(void)
{
	char line[32];
	while (scanf("%31s", line) == 1) {
		NSAutoreleasePool *pool = [NSAutoreleasePool new];
		if (!strcmp(line, "log")) NSLog(@"%@ %d", @"logged", 1);
		if (!strcmp(line, "open")) open_sessions();
		if (!strcmp(line, "lose")) lose_sessions();
		if (!strcmp(line, "over-retain")) pass_around(forget_to_release);
		if (!strcmp(line, "over-release")) pass_around(release_unowned);
		[pool release];
		wipe_stack();
		puts("done");
		fflush(stdout);
	}
	return 0;
}
