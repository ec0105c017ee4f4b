#ifndef TEST_RESIDENT_H
#define TEST_RESIDENT_H

#include "check.h"

/* How much of this process is in memory. */
static inline long resident_kib(void)
{
	long pages = 0;
	FILE *statm = fopen("/proc/self/statm", "r");
	EXPECT(statm && fscanf(statm, "%*d %ld", &pages) == 1);
	fclose(statm);
	return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

#endif
