/* Mistakes with a Foundation's objects, for objc-run to find. gcc can compile all but the block. */
#import <Foundation/Foundation.h>

@interface Node : NSObject {
@public
	NSMutableArray *children;
	id callback;
}
@end
@implementation Node @end

#ifndef __has_feature
#define __has_feature(name) 0
#endif

static id kept;

int main(int count, char **arguments)
{
	const char *mistake = arguments[count - 1];
#if __has_feature(objc_arc)
	@autoreleasepool {
		for (int i = 0; i < 3; i++) {
			Node *node = [Node new];
			node->callback = ^{ return node; };
			if (i == 0) kept = node;
		}
		Node *node = [Node new];
		node->children = [NSMutableArray arrayWithObject:node];
		for (int i = 0; i < 5000; i++) (void)[Node new];
	}
#else
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	kept = [[Node new] autorelease];
	if (strcmp(mistake, "none")) [kept release];
	if (!strcmp(mistake, "message")) [kept description];
	[pool release];
#endif
	return !mistake;
}
