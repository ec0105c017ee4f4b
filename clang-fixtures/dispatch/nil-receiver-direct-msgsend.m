/* Called directly, as bindings for other languages do, objc_msgSend with a nil
 * receiver zeroes every register that a result can come back in, and
 * objc_msgSend_fpret returns a long double zero. Authority: Apple's documentation
 * of sending messages to nil (long double, and structs returned in registers). */
#include "root.h"

typedef struct { long a, b; } Words;
typedef struct { double x, y; } Point;

static int wrong;
static void expect_zero(const char *what, long double got)
{
	if (got == 0) return;
	fprintf(stderr, "%s: expected 0, got %Lg\n", what, got);
	wrong = 1;
}

int main(void)
{
	SEL s = sel_registerName("anything");
	expect_zero("long", ((long (*)(id, SEL, long))(void *)objc_msgSend)(nil, s, 7));
	expect_zero("double", ((double (*)(id, SEL, double))(void *)objc_msgSend)(nil, s, 7));

	Words w = ((Words (*)(id, SEL, long))(void *)objc_msgSend)(nil, s, 7);
	expect_zero("first word", w.a);
	expect_zero("second word", w.b);

	Point p = ((Point (*)(id, SEL, double, double))(void *)objc_msgSend)(nil, s, 7, 8);
	expect_zero("first double", p.x);
	expect_zero("second double", p.y);
#if defined(__x86_64__) || defined(__i386__)
	expect_zero("long double", ((long double (*)(id, SEL))(void *)objc_msgSend_fpret)(nil, s));
#endif
	return wrong;
}
