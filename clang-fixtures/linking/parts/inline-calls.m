/* Runs each fast path, and checks with inline-counter.c where the calls were finished. Built with ARC. */
#include "root.h"

extern long library_sends, library_retains, library_releases, library_returns, library_claims;

@interface Node : Root { @public Node *next; }
@end

@implementation Node
- (long)value { return 1; }
- (Node *)next { return next; }
@end

@interface Leaf : Node
@end

@implementation Leaf
- (long)value { return [super value] + 1; }
@end

static Node *volatile kept;

NOINLINE static Node *pass_through(Node *__attribute__((ns_consumed)) node) { return node; }

NOINLINE static void use(Node *node)
{
	CHECK_EQ([node value], 2);
	kept = pass_through([node next]);
	EXPECT(kept == node->next);
	kept = node;
	kept = nil;
}

/* `place` is "image" or "library". */
int check_calls(const char *place)
{
	enum { TURNS = 100 };
	POOL {
		KEPT Node *node = [Leaf new];
		node->next = [Node new];
		use(node);
		library_sends = library_retains = library_releases = library_returns = library_claims = 0;
		for (int i = 0; i < TURNS; i++) use(node);
		long calls[] = { library_sends, library_retains, library_releases, library_returns, library_claims };
		for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
			CHECK(strcmp(place, "image") ? calls[i] >= TURNS : calls[i] == 0, "%ld calls of kind %zu", calls[i], i);
	}
	CHECK_EQ(live, 0);
	return 0;
}
