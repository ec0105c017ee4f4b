/* What every case shares: checks, a root class, threads and a memory gauge. */
#include "root.h"
#include "run-threads.h"

#define CHECK(condition, format, ...) \
	do { if (!(condition)) FAIL("expected %s; got: " format, #condition, ##__VA_ARGS__); } while (0)

static inline long resident_kib(void)
{
	long pages = 0;
	FILE *f = fopen("/proc/self/statm", "r");
	CHECK(f && fscanf(f, "%*s %ld", &pages) == 1, "no /proc/self/statm");
	fclose(f);
	return pages * (sysconf(_SC_PAGESIZE) / 1024);
}
