/* Without ARC, a property's attributes say what is owned, and a block owns all but __block variables.
 * The program turns diagnostics on for itself. */
// test-needs: clang
// test-env: OBJC_DIAGNOSTICS=
// test-stderr: warning: objc_diagnostics_enable: 'leak' is not a switch
// test-stderr: retain cycle: Node._next (inferred) -> Node.action (inferred) -> block -> Node
// test-stderr: 1 retain cycle among 3 live objects
#include "root.h"
#include <errno.h>
#include <objc/diagnostics.h>

@interface Node : Root { id _next, _previous; long (^action)(void); @public id bare; }
@property(retain) id next;
@property(assign) id previous;
@property(copy) long (^action)(void);
@end
@implementation Node
@synthesize next = _next, previous = _previous, action;
@end

int main(void)
{
	/* This leaves memory to be recycled, and the fast paths open. */
	for (int i = 0; i < 3; i++) objc_release([Node new]);
	CHECK_EQ(objc_diagnostics_count_cycles(), -1);
	CHECK_EQ(objc_diagnostics_enable("leaks,leak"), EINVAL);
	CHECK_EQ(objc_diagnostics_enable(NULL), EINVAL);
	CHECK_EQ(objc_diagnostics_count_live(NULL), -1);
	CHECK_EQ(objc_diagnostics_enable("leaks"), 0);
	CHECK_EQ(objc_diagnostics_count_findings(), -1);

	Node *first = [Node new], *second = [Node new];
	first.next = second;
	second.previous = second->bare = first;
	{
		__block Node *unowned = first;
		second.action = ^{ return unowned->alive; };
	}
	CHECK_EQ(objc_diagnostics_count_cycles(), 0);
	CHECK_EQ(objc_diagnostics_count_live("Node"), 2);

	second.action = ^{ return first->alive; };
	CHECK_EQ(objc_diagnostics_count_cycles(), 1);
	return 0;
}
