/* A type for each way in which a result comes back. */
#ifndef TEST_RESULTS_H
#define TEST_RESULTS_H

typedef struct { long a, b; } Words;
typedef struct { double x, y; } Point;
typedef struct { long whole; double part; } Mixed;
typedef struct { float part[4]; } Floats;
typedef struct { long part[6]; } Big;

#endif
