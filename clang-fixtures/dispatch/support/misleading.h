/* Result types whose encodings suggest the wrong size, or the wrong way of returning. */
#ifndef TEST_MISLEADING_H
#define TEST_MISLEADING_H

/* 10 bytes, and 24 by its encoding: in memory on x86_64, and in registers on aarch64. */
typedef struct __attribute__((packed)) { char before; long value; char after; } Shrunk;
/* In memory on x86_64, since a member is out of line, though its encoding would fit in registers. */
typedef struct __attribute__((packed)) { char before; int value; } Skewed;
/* In registers on both CPUs, and 24 bytes by its encoding. */
typedef struct __attribute__((packed)) { long value; char after; } Odd;
typedef struct { Odd odd; char more[7]; } Nested;
/* In memory, and 28 bytes shorter than its encoding. */
typedef struct __attribute__((packed)) { char a; long value; char b; long c; char d; long e; char f; long g; } Long;
/* In memory, and 8 bytes by its encoding. */
typedef struct { long value; } __attribute__((aligned(32))) Padded;
/* clang encodes a vector as nothing at all. */
typedef struct { long value; float __attribute__((vector_size(16))) lanes[2]; } Lanes;

/* Each type, a selector for it, and the way to its one member that matters. */
#define EACH_MISLEADING(F) \
	F(Shrunk, shrunk, value) \
	F(Skewed, skewed, value) \
	F(Nested, nested, odd.value) \
	F(Long, longer, value) \
	F(Padded, padded, value) \
	F(Lanes, lanes, value)

#endif
