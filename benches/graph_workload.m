// A program under ARC that keeps a million small objects alive, each with a weak parent. It builds
// them as a tree, climbs from every leaf to the root, and frees them all at once.
#include "measure.h"
#include "root.h"

enum { ROUNDS = 3, DEPTH = 6, CHILDREN = 10, LEAVES = 1000000 };

static long nodes_alive;

@interface Node : Root
@property(nonatomic, weak) Node *parent;
@property(nonatomic, strong) Node *firstChild, *nextSibling;
@end

@implementation Node
+ (instancetype)treeOfDepth:(int)depth {
    Node *node = [[self alloc] init];
    nodes_alive++;
    for (int i = 0; depth > 0 && i < CHILDREN; i++) {
        Node *child = [self treeOfDepth:depth - 1];
        child.parent = node;
        child.nextSibling = node.firstChild;
        node.firstChild = child;
    }
    return node;
}

- (void)dealloc { nodes_alive--; }

- (long)sumOfLeafDepths {
    long sum = 0;
    if (!self.firstChild) for (Node *above = self.parent; above; above = above.parent) sum++;
    for (Node *child = self.firstChild; child; child = child.nextSibling) sum += [child sumOfLeafDepths];
    return sum;
}
@end

int main(void) {
    park_second_thread();
    for (int i = 0; i < ROUNDS; i++) {
        @autoreleasepool { REQUIRE([[Node treeOfDepth:DEPTH] sumOfLeafDepths] == (long)LEAVES * DEPTH); }
        REQUIRE(nodes_alive == 0);
    }
    return 0;
}
