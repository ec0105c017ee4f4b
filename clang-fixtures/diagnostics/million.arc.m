/* A million live objects are analysed on a small stack and within 300 MiB. */
// test-needs: native gnustep-2.2 O2
// test-skip(checked): it measures memory, which a checker adds to
// test-env: OBJC_DIAGNOSTICS=leaks
// test-case: chain
// test-stderr: 0 retain cycles among 1000000 live objects
// test-case: ring
// test-stderr: retain cycle: Link.next (1000000 times) -> Link
// test-case: pairs
// test-stderr: 500000 like this; 500000 that nothing else owns
// test-case: both-ways
// test-stderr: retain cycle: Link.next -> Link.previous -> Link
// test-stderr: one of the cycles among 1000000 objects
#include "root.h"
#include <objc/diagnostics.h>
#include <pthread.h>
#include <sys/resource.h>

@interface Link : Root { @public Link *next, *previous; }
@end
@implementation Link
@end

static Link *first;

static void *report(void *unused UNUSED) { return (void *)objc_diagnostics_report(); }

int main(int count UNUSED, char **arguments)
{
	int is_paired = !strcmp(arguments[1], "pairs"), goes_back = is_paired || !strcmp(arguments[1], "both-ways");
	Link *last = first = [Link new];
	for (int i = 1; i < 1000000; i++) {
		Link *added = [Link new];
		if (!is_paired || i % 2) {
			last->next = added;
			if (goes_back) added->previous = last;
		}
		last = added;
	}
	if (!strcmp(arguments[1], "ring")) last->next = first;
	if (is_paired) first = last = nil;

	pthread_attr_t small_stack;
	pthread_attr_init(&small_stack);
	pthread_attr_setstacksize(&small_stack, 256 * 1024);
	pthread_t thread;
	void *cycles;
	EXPECT(!pthread_create(&thread, &small_stack, report, NULL) && !pthread_join(thread, &cycles));
	CHECK_EQ(cycles, is_paired ? 500000 : strcmp(arguments[1], "chain") != 0);
	struct rusage usage;
	getrusage(RUSAGE_SELF, &usage);
	EXPECT(usage.ru_maxrss < 300 * 1024);
	_exit(0);
}
