/* Assertions for tests in C, C++ and Objective-C. A failed one prints its place and exits with 1. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

#define FAIL(...) do { \
	fprintf(stderr, "%s:%d: ", __FILE__, __LINE__); \
	fprintf(stderr, __VA_ARGS__); \
	fputc('\n', stderr); \
	_exit(1); \
} while (0)

#define EXPECT(...) do { if (!(__VA_ARGS__)) FAIL("expected %s", #__VA_ARGS__); } while (0)

/* The format and its arguments say what was found. */
#define CHECK(condition, format, ...) \
	do { if (!(condition)) FAIL("expected %s; got: " format, #condition, ##__VA_ARGS__); } while (0)

/* For integers and pointers. */
#define CHECK_EQ(got, want) do { \
	long long got_ = (long long)(got), want_ = (long long)(want); \
	if (got_ != want_) FAIL("%s: expected %lld, got %lld", #got, want_, got_); \
} while (0)

#define CHECK_STR(got, want) do { \
	const char *got_ = (got), *want_ = (want); \
	if (!got_ || strcmp(got_, want_)) \
		FAIL("%s: expected \"%s\", got \"%s\"", #got, want_, got_ ? got_ : "(null)"); \
} while (0)

/* Ends the test as skipped. */
#define SKIP(reason) do { puts(reason); exit(77); } while (0)

#endif
