/* Collects what the runtime prints, for tests that count its warnings. */
#ifndef TEST_WARNINGS_H
#define TEST_WARNINGS_H

#include "check.h"

static FILE *collected_stderr;
static int real_stderr;

static inline void collect_warnings(void)
{
	collected_stderr = tmpfile();
	real_stderr = dup(STDERR_FILENO);
	EXPECT(collected_stderr && dup2(fileno(collected_stderr), STDERR_FILENO) >= 0);
}

/* Stops collecting, and returns the number of lines. Each must hold `text`. */
static inline int count_warnings(const char *text)
{
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);
	rewind(collected_stderr);
	char line[1024];
	int count = 0;
	for (; fgets(line, sizeof line, collected_stderr); count++)
		if (!strstr(line, text)) FAIL("expected a warning with \"%s\", got: %s", text, line);
	fclose(collected_stderr);
	return count;
}

#endif
