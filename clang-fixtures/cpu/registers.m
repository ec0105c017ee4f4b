/* What the messengers do with registers: every argument register reaches the method whole, through
 * +initialize, a resolver and the cache; nil zeroes every result register; a cached send uses no stack. */
// test-skip(tsan|diagnosed): every send takes the slow path, which needs a stack
// test-matrix: few
// test-unit(x86_64): parts/x86_64.S
// test-unit(aarch64): parts/aarch64.S
#include "parts/registers.h"
#include "root.h"

#ifdef __x86_64__
enum { WORDS = 7, STRET_SHIFT = 1, RESULT_VECTORS = 2 };
static const int result_words[] = { 6, 2 };
#else
enum { WORDS = 9, STRET_SHIFT = 0, RESULT_VECTORS = 4 };
static const int result_words[] = { 0, 1 };
#endif

@interface Spoiler : Root @end
@implementation Spoiler
+ (void)initialize { spoil_registers(); }
+ (BOOL)resolveClassMethod:(SEL)selector
{
	class_addMethod(object_getClass(self), selector, (IMP)(void *)return_at_once, "v16@0:8");
	spoil_registers();
	return YES;
}
@end

static Registers arguments(int first, void *receiver)
{
	Registers registers;
	for (size_t i = 0; i < sizeof registers; i++) ((unsigned char *)&registers)[i] = i + 1;
	registers.words[first] = (unsigned long)receiver;
	registers.words[first + 1] = (unsigned long)(const void *)sel_registerName("anything");
	return registers;
}

static Class fresh_class(void)
{
	static int count;
	char name[16];
	snprintf(name, sizeof name, "Fresh%d", count++);
	Class cls = objc_allocateClassPair(objc_lookUpClass("Spoiler"), name, 0);
	objc_registerClassPair(cls);
	return cls;
}

static void keeps_arguments(void *messenger, int first, BOOL to_super)
{
	Class cls = fresh_class();
	struct objc_super above = { (id)cls, object_getClass(cls) };
	Registers in = arguments(first, to_super ? (void *)&above : cls), out;
	for (int send = 0; send < 3; send++) {
		call_with_registers(messenger, &in, &out);
		for (int i = 0; i < WORDS; i++) CHECK_EQ(out.words[i], i == first ? (unsigned long)cls : in.words[i]);
		EXPECT(!memcmp(out.vectors, in.vectors, sizeof in.vectors));
	}
}

static void nil_zeroes_results(void)
{
	Registers in = arguments(0, nil), out, zero = { { 0 }, { { 0 } } };
	call_with_registers((void *)objc_msgSend, &in, &out);
	for (int i = 0; i < 2; i++) CHECK_EQ(out.words[result_words[i]], 0);
	EXPECT(!memcmp(out.vectors, zero.vectors, RESULT_VECTORS * sizeof *out.vectors));
}

static void cached_send_uses_no_stack(void)
{
	Class cls = fresh_class();
	SEL selector = sel_registerName("cached");
	((void (*)(id, SEL))(void *)objc_msgSend)((id)cls, selector);
	class_replaceMethod(object_getClass(cls), selector, (IMP)(void *)restore_stack, "v16@0:8");
	EXPECT(objc_msg_lookup((id)cls, selector) == (IMP)(void *)restore_stack);
	send_without_stack(cls, selector, (void *)objc_msgSend);
}

int main(void)
{
	keeps_arguments((void *)objc_msgSend, 0, NO);
	keeps_arguments((void *)objc_msgSend_fpret, 0, NO);
	keeps_arguments((void *)objc_msgSend_stret, STRET_SHIFT, NO);
	keeps_arguments((void *)objc_msgSendSuper, 0, YES);
	keeps_arguments((void *)objc_msgSendSuper_stret, STRET_SHIFT, YES);
	nil_zeroes_results();
	cached_send_uses_no_stack();
	return 0;
}
