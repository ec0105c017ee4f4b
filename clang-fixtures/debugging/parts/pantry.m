/* A program on a GNUstep Foundation. The tests find their lines by the comments that begin with "at". */
#import <Foundation/Foundation.h>
#include <pthread.h>

/* Its ivar comes after some that the Foundation's header does not show. */
@interface Shelf : NSOperation { @public int _height; } @end

@implementation Shelf
- (id)init
{
	self = [super init];
	_height = 5;
	return self;
}
- (void)touch:(id)sender
{
	_height += sender == nil; /* at touch */
}
- (void)dealloc
{
	_height = 0; /* at dealloc */ }
@end

static void *work(void *unused)
{
	@autoreleasepool {
		__autoreleasing id own = [NSMutableData new];
		return own ? unused : NULL; /* at other thread */
	}
}

int main(void)
{
	@autoreleasepool {
		__autoreleasing id outer = [NSMutableSet new];
		@autoreleasepool {
			__autoreleasing id inner = [NSScanner scannerWithString:@"a"];
			Shelf *shelf = [Shelf new];
			NSArray *jars = @[ @"jam", @"a long constant", @42 ];
			NSString *label = @"a long constant";
			NSNumber *number = jars[2];
			NSArray *many = [@"" stringByPaddingToLength:40000 withString:@"a," startingAtIndex:0].pathComponents;
			__weak NSArray *weak = jars;
			int (^block)(void) = ^{ return shelf->_height; };
			[[many[0] componentsSeparatedByString:@","] makeObjectsPerformSelector:@selector(self)]; /* at ready */
			[shelf touch:nil]; /* at send */
			(void)outer, (void)inner, (void)label, (void)number, (void)weak, (void)block;
		}
		pthread_t thread;
		pthread_create(&thread, NULL, work, NULL);
		pthread_join(thread, NULL);
	}
	puts("finished with a sum");
}
