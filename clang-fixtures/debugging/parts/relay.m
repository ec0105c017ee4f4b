/* Optimized code with tail calls. With an argument it waits for a debugger to attach. */
#include <objc/NSObject.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

@interface Runner : NSObject { @public volatile int _laps; } @end

@implementation Runner
- (int)lap
{
	return ++_laps; /* at lap */
}
- (int)relay
{
	return [self lap]; /* at relay */
}
- (BOOL)rest
{
	return [self isProxy]; /* at rest */
}
@end

Runner *runner;

int main(int count, char **arguments)
{
	runner = [Runner new];
	[runner relay]; /* at ready */
	[runner rest]; /* at second */
	if (count > 1) {
		prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
		fclose(fopen(arguments[1], "w"));
		while (runner->_laps == 1)
			usleep(10000);
	}
	puts("finished with a sum");
}
