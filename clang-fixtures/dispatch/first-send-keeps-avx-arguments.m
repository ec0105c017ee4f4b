/* Eight __m256 arguments in ymm0 to ymm7 arrive whole on the first send, although
 * +initialize and the lookup may clear the vector registers. Caller and method are in
 * assembly, so that this holds without -mavx. Skips itself where there is no AVX.
 * Authority: the x86-64 System V calling convention, which methods follow. */
// test-needs: clang
// test-skip(aarch64): AVX exists only on x86_64
#include "root.h"

/* Sends s with the 64 floats of `in` as vector arguments and `out` as an integer one. */
__attribute__((naked)) static void send_vectors(id receiver, SEL s, float *out, const float *in)
{
	__asm__(".irp n,0,1,2,3,4,5,6,7\n vmovups 32*\\n(%rcx), %ymm\\n\n .endr\n"
		"jmp objc_msgSend@PLT");
}

__attribute__((naked)) static void take_vectors(id self, SEL _cmd, float *out)
{
	__asm__(".irp n,0,1,2,3,4,5,6,7\n vmovups %ymm\\n, 32*\\n(%rdx)\n .endr\n"
		"vzeroupper\n ret");
}

__attribute__((naked)) static void clear_vector_registers(void) { __asm__("vzeroall\n ret"); }

@interface Vectors : Root @end
@implementation Vectors
+ (void)initialize { clear_vector_registers(); }
@end

int main(void)
{
	if (!__builtin_cpu_supports("avx")) SKIP("this CPU has no AVX");
	id cls = objc_getClass("Vectors");
	SEL s = sel_registerName("take:");
	class_addMethod(object_getClass(cls), s, (IMP)(void *)take_vectors, "v24@0:8^f16");
	float in[64], out[64];
	for (int pass = 1; pass <= 2; pass++) {
		for (int i = 0; i < 64; i++) in[i] = pass * 100 + i;
		send_vectors(cls, s, out, in);
		for (int i = 0; i < 64; i++)
			CHECK(out[i] == in[i], "%g in lane %d of ymm%d on send %d", out[i], i % 8, i / 8, pass);
	}
	return 0;
}
