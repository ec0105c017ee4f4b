/* The first send to a class runs +initialize and a lookup, both free to use any
 * scratch register. The method still gets every argument: in integer and floating
 * point registers, on the stack, variadic, and beside a returned struct.
 * Authority: the platform's C calling convention, which methods follow. */
// test-needs: clang
#include "root.h"
#include <stdarg.h>

typedef struct { long part[5]; } Big;

__attribute__((noinline, optnone))
static void soil(long a UNUSED, long b UNUSED, long c UNUSED, long d UNUSED, long e UNUSED, long f UNUSED, double g UNUSED, double h UNUSED,
	double i UNUSED, double j UNUSED, double k UNUSED, double l UNUSED, double m UNUSED, double n UNUSED) {}

@interface Base : Root @end
@implementation Base
+ (void)initialize { soil(-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1); }
+ (long)words:(long)a :(long)b :(long)c :(long)d :(long)e :(long)f :(long)g :(long)h
{
	return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
}
+ (double)reals:(double)a :(double)b :(double)c :(double)d :(double)e :(double)f
	:(double)g :(double)h :(long double)i
{
	return (((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h) * 10 + i;
}
+ (double)pairs:(int)count, ...
{
	va_list args;
	va_start(args, count);
	double digits = 0;
	while (count--) {
		digits = digits * 10 + va_arg(args, int);
		digits = digits * 10 + va_arg(args, double);
	}
	va_end(args);
	return digits;
}
+ (Big)big:(long)a :(long)b :(long)c :(long)d :(double)e { return (Big){{ a, b, c, d, (long)e }}; }
@end

@interface One : Base @end
@implementation One @end
@interface Two : Base @end
@implementation Two @end
@interface Three : Base @end
@implementation Three @end
@interface Four : Base @end
@implementation Four @end

int main(void)
{
	for (int pass = 0; pass < 2; pass++) {
		CHECK_EQ([One words:1 :2 :3 :4 :5 :6 :7 :8], 12345678);
		CHECK_EQ([Two reals:1 :2 :3 :4 :5 :6 :7 :8 :9], 123456789);
		CHECK_EQ(([Three pairs:5, 1, 2.0, 3, 4.0, 5, 6.0, 7, 8.0, 9, 1.0]), 1234567891);
		Big b = [Four big:1 :2 :3 :4 :5];
		for (int i = 0; i < 5; i++) CHECK_EQ(b.part[i], i + 1);
	}
	return 0;
}
