/* Records the order of events as words. */
#ifndef TEST_TRACE_H
#define TEST_TRACE_H

#include "check.h"

static char trace[512];

static inline void note(const char *word)
{
	if (*trace) strcat(trace, " ");
	strcat(trace, word);
}

/* Compares what was noted since the last check. */
#define CHECK_TRACE(words) do { CHECK_STR(trace, words); *trace = 0; } while (0)

#endif
