/* A message to nil returns zero of whatever type the method has: integer, pointer,
 * floating point or struct. gcc does not test for nil, and only the compiler knows
 * enough to clear a long double or a struct in memory; those just have to return.
 * Authority: Apple's documentation of sending messages to nil. */
#include "root.h"

typedef struct { long a, b; } Words;
typedef struct { double x, y; } Point;
typedef struct { long part[8]; } Big;

@interface Root (Types)
- (long long)integer:(long)a;
- (float)single:(float)a;
- (bycopy double)real:(double)a;
- (long double)extended;
- (Words)words:(long)a;
- (Point)point:(double)a :(double)b;
- (Big)big;
@end

int main(void)
{
	Root *volatile none = nil;
	for (int i = 0; i < 20; i++) {
		CHECK_EQ([none integer:7], 0);
		CHECK([none single:7] == 0, "%f", [none single:7]);
		CHECK([none real:7] == 0, "%f", [none real:7]);
		Words w = [none words:7];
		CHECK(!w.a && !w.b, "%ld %ld", w.a, w.b);
		Point p = [none point:7 :8];
		CHECK(!p.x && !p.y, "%f %f", p.x, p.y);
#ifdef __clang__
		CHECK([none extended] == 0, "%Lf", [none extended]);
		Big b = [none big];
		for (int j = 0; j < 8; j++) CHECK_EQ(b.part[j], 0);
#else
		[none extended];
		[none big];
#endif
	}
	return 0;
}
