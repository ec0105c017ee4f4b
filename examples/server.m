// A server without ARC that makes a different mistake for each word on its input.
// docs/diagnostics.md shows how to find them.
#import <Foundation/Foundation.h>

@interface Session : NSObject
@end
@implementation Session
@end

static NSMutableArray *sessions;

// Nothing ever releases the list.
static void search(void) {
    NSMutableArray *results = [NSMutableArray new];
    [results addObject:[NSDate date]];
}

// Nothing ever removes the session.
static void login(void) {
    [sessions addObject:[[Session new] autorelease]];
}

// This does not own the session.
static void audit(Session *session) {
    [session release];
}

static void visit(void) {
    Session *session = [Session new];
    [sessions addObject:session];
    audit(session);
    [session release];
    [sessions removeLastObject];
}

int main(void) {
    sessions = [NSMutableArray new];
    for (char word[16]; scanf("%15s", word) == 1;) {
        @autoreleasepool {
            if (!strcmp(word, "search")) search();
            if (!strcmp(word, "login")) login();
            if (!strcmp(word, "visit")) visit();
        }
    }
    return 0;
}
