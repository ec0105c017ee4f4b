/* Two threads, each inside one class's +initialize, message each other's class.
 * Both finish: the thread that would close the cycle goes on as a re-entrant send does.
 * Authority: this project's own promise; other runtimes deadlock here. */
// test-needs: clang
#include "root.h"
#include "run-threads.h"
static _Atomic int inside;
static void meet(void) { inside++; while (inside < 2) sched_yield(); }
@interface Left : Root @end
@interface Right : Root @end
@implementation Left
+ (void)initialize { meet(); [Right class]; }
@end
@implementation Right
+ (void)initialize { meet(); [Left class]; }
@end
static void *body(void *arg) { return arg ? [Left class] : [Right class]; }
int main(void) { run_threads(2, body); return 0; }
