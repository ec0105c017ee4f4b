/* What ARC code owns lives as long as its owner and no longer: ivars, struct fields, out
 * parameters and weak variables. */
#include "root.h"
#include "trace.h"

@interface Node : Root { @public const char *name; Node *next; __weak Node *previous; } @end
@implementation Node
- (void)dealloc { note(name); if (next) EXPECT(!next->previous); }
@end
@interface Tagged : Node { @public id tag; } @end
@implementation Tagged
- (void)dealloc { note("tagged"); }
@end

static Node *named(Class cls, const char *name) __attribute__((ns_returns_retained))
{
	Node *node = [cls new];
	node->name = name;
	return node;
}

NOINLINE static void give(Node *__autoreleasing *out) { *out = named([Node class], "given"); }

typedef struct { Node *strong; __weak Node *weak; } Pair;

int main(void)
{
	KEPT Tagged *head = (Tagged *)named([Tagged class], "head");
	head->tag = named([Node class], "tag");
	head->next = named([Node class], "next");
	head->next->previous = head;
	__weak Node *watcher = head->next;
	head = nil;
	CHECK_TRACE("tagged head tag next");
	EXPECT(!watcher);

	POOL {
		Node *received;
		give(&received);
		received = nil;
		CHECK_TRACE("");
	}
	CHECK_TRACE("given");

	{
		Pair first = { named([Node class], "field"), nil };
		first.weak = first.strong;
		Pair second = first;
		first.strong = nil;
		EXPECT(second.weak == second.strong);
		second.strong = nil;
		EXPECT(!first.weak && !second.weak);
	}
	CHECK_TRACE("field");
	CHECK_EQ(live, 0);
	return 0;
}
