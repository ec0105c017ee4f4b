// A program in the shape of an application under ARC: it builds a tree of views, binds them to a
// model with blocks that capture weakly, sends events up the tree, lays it out and drops it.
#include "measure.h"
#include "root.h"

enum { WINDOWS = 60, DEPTH = 5, CHILDREN = 4, UPDATES = 8 };

static long views_alive, events_seen;

@interface Frame : Root
@property(nonatomic) long width, height;
@end

@implementation Frame
+ (instancetype)frameWithWidth:(long)width height:(long)height {
    Frame *frame = [[self alloc] init];
    frame.width = width;
    frame.height = height;
    return frame;
}
@end

typedef void (^Observer)(long value);

@interface Subscription : Root {
  @public
    Observer observer;
}
@property(nonatomic, strong) Subscription *next;
@end

@implementation Subscription
@end

@interface Model : Root
@property(nonatomic, strong) Subscription *subscriptions;
@end

@implementation Model
- (void)observe:(Observer)observer {
    Subscription *added = [[Subscription alloc] init];
    added->observer = observer;
    added.next = self.subscriptions;
    self.subscriptions = added;
}

- (void)publish:(long)value {
    for (Subscription *each = self.subscriptions; each; each = each.next) each->observer(value);
}
@end

@interface View : Root
@property(nonatomic, weak) View *parent;
@property(nonatomic, strong) View *firstChild, *nextSibling;
@property(atomic, strong) Frame *frame;
@end

@implementation View
- (instancetype)init {
    views_alive++;
    return [super init];
}

- (void)dealloc { views_alive--; }

- (void)addChild:(View *)child {
    child.parent = self;
    child.nextSibling = self.firstChild;
    self.firstChild = child;
}

- (void)eachChild:(void (^)(View *))visit {
    for (View *child = self.firstChild; child; child = child.nextSibling) visit(child);
}

- (void)handleEvent { [self.parent handleEvent]; }

- (void)layOut {
    __block long width = 0, height = 0;
    [self eachChild:^(View *child) {
        [child layOut];
        Frame *frame = child.frame;
        width += frame.width;
        if (frame.height > height) height = frame.height;
    }];
    self.frame = [Frame frameWithWidth:width height:height + 1];
}
@end

@interface Label : View
@end

@implementation Label
- (void)bindTo:(Model *)model {
    __weak Label *weakSelf = self;
    [model observe:^(long value) {
        Label *label = weakSelf;
        label.frame = [Frame frameWithWidth:value height:1];
        [label handleEvent];
    }];
}

- (void)layOut {}
@end

@interface Window : View
@end

@implementation Window
- (void)handleEvent { events_seen++; }
@end

// Returns the number of labels made.
static long fill(View *parent, Model *model, int depth) {
    long labels = 0;
    for (int i = 0; i < CHILDREN; i++) {
        if (depth == 1) {
            Label *label = [[Label alloc] init];
            [label bindTo:model];
            [parent addChild:label];
            labels++;
        } else {
            View *group = [[View alloc] init];
            [parent addChild:group];
            labels += fill(group, model, depth - 1);
        }
    }
    return labels;
}

static void live_one_window(void) {
    Model *model = [[Model alloc] init];
    long labels = 0;
    events_seen = 0;
    @autoreleasepool {
        Window *window = [[Window alloc] init];
        labels = fill(window, model, DEPTH);
        for (long value = 1; value <= UPDATES; value++) @autoreleasepool {
            [model publish:value];
            [window layOut];
            REQUIRE(window.frame.width == labels * value && window.frame.height == DEPTH + 1);
        }
    }
    // The observers outlive their labels, and now find nil.
    [model publish:0];
    REQUIRE(views_alive == 0 && events_seen == labels * UPDATES);
}

int main(void) {
    park_second_thread();
    for (int i = 0; i < WINDOWS; i++) @autoreleasepool { live_one_window(); }
    return 0;
}
