/* For the compiler's encoding of a type, objc_sizeof_type and objc_alignof_type agree
 * with sizeof and _Alignof, and objc_skip_typespec passes over exactly that type.
 * Authority: C's layout rules, and the GNU runtime's documented type encodings. */
// test-needs: blocks
#include "root.h"
#include <objc/encoding.h>

struct Bits { unsigned a : 3, b : 9; char c; };
struct BitsSpill { unsigned a : 20, b : 20, c : 20; };
struct BitsBreak { char a : 2; int : 0; char b : 2; int c; };
struct Nested { char c; struct { char d; double e; } inner; char f; };
struct LateAligned { char c; struct { char d; char e; int f; } inner; };
union Odd { char text[5]; int number; };
struct Unions { char c; union { short s; union { long l; char t[3]; } deep; } u; char end; };
struct Array { char c; int numbers[3]; char end; };
struct Linked { struct Linked *next; void (*call)(int); id object; SEL name; Class cls; };
struct Atomics { char c; _Atomic int n; _Atomic(char *) p; };
struct Complex { char c; _Complex float f; _Complex double d; };

@interface Holder : Root { struct Nested nested; struct Linked linked; Holder *typed; void (^block)(int); } @end
@implementation Holder @end

static int wrong;
static void compare(const char *type, size_t size, size_t align)
{
	size_t got_size = objc_sizeof_type(type), got_align = objc_alignof_type(type);
	const char *rest = objc_skip_typespec(type);
	if (got_size == size && got_align == align && !*rest) return;
	fprintf(stderr, "%s: expected size %zu, alignment %zu; got %zu, %zu, with \"%s\" left over\n",
		type, size, align, got_size, got_align, rest);
	wrong = 1;
}
#define TYPE(T) compare(@encode(T), sizeof(T), _Alignof(T))
#define IVAR(name, T) compare(ivar_getTypeEncoding(class_getInstanceVariable([Holder class], name)), \
	sizeof(T), _Alignof(T))

int main(void)
{
	TYPE(char); TYPE(_Bool); TYPE(long); TYPE(long double); TYPE(const char *);
	TYPE(short[3][5]); TYPE(_Atomic long); TYPE(_Complex double); TYPE(_Complex long double);
	TYPE(struct Bits); TYPE(struct BitsSpill); TYPE(struct BitsBreak);
	TYPE(struct Nested); TYPE(struct LateAligned); TYPE(union Odd); TYPE(struct Unions);
	TYPE(struct Array); TYPE(struct Linked); TYPE(struct Atomics); TYPE(struct Complex);
	IVAR("nested", struct Nested); IVAR("linked", struct Linked); IVAR("typed", id); IVAR("block", id);
	compare("{Pair=\"first\"c\"second\"d}", 16, 8);
	compare("{Pair=\"owner\"@\"Holder\"\"count\"i}", 16, 8);
	return wrong;
}
