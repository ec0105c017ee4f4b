// Block IMPs on hardened systems. Each begins with a landing pad, and has 8 readable bytes before it,
// where UBSan looks for a function's type.
// test-needs: blocks
// test-case: unrestricted
// test-case: static
// test-link: static
// test-case: no-mprotect
// test-skip(emulated|valgrind): the filter would apply to the emulator itself
// test-case: no-new-code
// test-skip(emulated|checked): the filter would apply to the emulator or checker itself
// test-stderr: libobjc: warning: imp_implementationWithBlock returns NULL: every trampoline is in use
#include "support/objects.h"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifdef __x86_64__
enum { LANDING_PAD = (int)0xfa1e0ff3, BUILT_IN = 1024, BUILT_IN_FOR_BIG = 256 };
#else
enum { LANDING_PAD = (int)0xd503245f, BUILT_IN = 512, BUILT_IN_FOR_BIG = 512 };
#endif

static void refuse_executable(int call)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
		BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof rules / sizeof *rules, rules };
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		SKIP("this system has no seccomp filters");
}

static IMP checked(IMP imp)
{
	enum { UBSAN_SIGNATURE = (int)0xc105cafe };
	EXPECT(imp);
	const volatile int *code = (const int *)(void *)imp;
	EXPECT(code[-2] != UBSAN_SIGNATURE && code[-1] != UBSAN_SIGNATURE);
	CHECK_EQ(code[0], LANDING_PAD);
	return imp;
}

static IMP returning(long value) { return imp_implementationWithBlock((id)^(UNUSED id self) { return value; }); }

static IMP returning_big(long value)
{
	return imp_implementationWithBlock((id)^(id self) { return (Big){ (long)self, value, 0, 0 }; });
}

int main(int argc UNUSED, char **argv)
{
	enum { MANY = 6000 };
	static IMP plain[MANY], big[MANY];
	id object = new_object();
	int is_limited = !strcmp(argv[1], "no-new-code");
	if (is_limited || !strcmp(argv[1], "no-mprotect")) refuse_executable(SYS_mprotect);
	if (is_limited) refuse_executable(SYS_mmap);

	long plain_count = is_limited ? BUILT_IN : MANY, big_count = is_limited ? BUILT_IN_FOR_BIG : MANY;
	for (long i = 0; i < plain_count; i++) plain[i] = checked(returning(i));
	for (long i = 0; i < big_count; i++) big[i] = checked(returning_big(i));
	if (is_limited) {
		EXPECT(!returning(0) && !returning_big(0));
		EXPECT(imp_removeBlock(plain[7]));
		plain[7] = checked(returning(7));
	}
	for (long i = 0; i < plain_count; i++) CHECK_EQ(call_long(plain[i], object, NULL), i);
	for (long i = 0; i < big_count; i++) {
		Big result = AS(Big (*)(id, SEL), big[i])(object, NULL);
		EXPECT(result.a == (long)object && result.b == i);
	}
}
