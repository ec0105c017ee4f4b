/* In GCC's dialect the first selector of a name and signature is the one that every query gives. */
// test-needs: gcc-abi
// test-plugin: later self -DPLUGIN
#ifdef PLUGIN
#include <objc/objc.h>
SEL later_mention(void) { return @selector(registeredEarlier); }
SEL only_mention(void) { return @selector(onlyInThePlugin); }
#else
#include "parts/base.h"
#include <dlfcn.h>

@protocol Scaling
- (double)scale:(int)factor;
@end

static SEL resolved;

@interface Dial : Base <Scaling>
- (SEL)sentName;
- (signed char)neverSent:(long)argument;
@end
@interface Dial (Resolved)
- (float)lazy;
@end

static float lazy(id self UNUSED, SEL name UNUSED) { return 2.5f; }

@implementation Dial
+ (BOOL)resolveInstanceMethod:(SEL)name
{
	resolved = name;
	return sel_getTypeEncoding(name) && class_addMethod(self, name, AS_IMP(lazy), sel_getTypeEncoding(name));
}
- (double)scale:(int)factor { return factor; }
- (SEL)sentName { return _cmd; }
- (signed char)neverSent:(long)argument { return argument; }
@end

static Method method_of(const char *name) { return class_getInstanceMethod(objc_getClass("Dial"), sel_getUid(name)); }

static void untyped(void)
{
	EXPECT(sel_registerName("toggleRuler:") == @selector(toggleRuler:));
	EXPECT(sel_getUid("toggleRuler:") == @selector(toggleRuler:));
	EXPECT(sel_registerTypedName("toggleRuler:", NULL) == @selector(toggleRuler:));
	EXPECT(sel_registerName("copy") == @selector(copy));
	EXPECT(!sel_getTypeEncoding(sel_registerName("scale:")));
	SEL *list = sel_copyTypedSelectorList("toggleRuler:", NULL);
	EXPECT(list[0] == @selector(toggleRuler:) && !list[1]);
	free(list);

	SEL before = sel_registerName("registeredEarlier");
	void *plugin = dlopen("./later.so", RTLD_NOW);
	EXPECT(plugin);
	SEL (*later_mention)(void) = dlsym(plugin, "later_mention"), (*only_mention)(void) = dlsym(plugin, "only_mention");
	EXPECT(sel_registerName("registeredEarlier") == before && sel_isEqual(later_mention(), before));
	EXPECT(sel_registerName("onlyInThePlugin") == only_mention());
}

static void typed(void)
{
	Dial *dial = [Dial make];
	Method sent = method_of("sentName"), unsent = method_of("neverSent:");
	EXPECT(method_getName(sent) == [dial sentName]);
	EXPECT(method_getDescription(sent)->name == [dial sentName]);
	CHECK_STR(method_getDescription(sent)->types, method_getTypeEncoding(sent));
	EXPECT(sel_getTypedSelector("sentName") == [dial sentName]);
	EXPECT(sel_registerTypedName("sentName", ":99@1:2") == [dial sentName]);

	/* Hand-written offsets give way to the compiler's, whichever is asked for first. */
	SEL guessed = sel_registerTypedName("neverSent:", "c0@0:0q0");
	CHECK_STR(sel_getTypeEncoding(guessed), method_getTypeEncoding(unsent));
	EXPECT(method_getName(unsent) == guessed);

	struct objc_method_description found = protocol_getMethodDescription(@protocol(Scaling), @selector(scale:), YES, YES);
	struct objc_method_description *listed = protocol_copyMethodDescriptionList(@protocol(Scaling), YES, YES, NULL);
	EXPECT(found.name == method_getName(method_of("scale:")) && listed[0].name == found.name);
	CHECK_STR(sel_getTypeEncoding(found.name), found.types);
	free(listed);
}

static void signatures(void)
{
	SEL first = sel_registerTypedName("weigh:", "d24@0:8*16"), other = sel_registerTypedName("weigh:", "f24@0:8*16");
	EXPECT(first != other && sel_isEqual(first, other));
	EXPECT(sel_registerTypedName("weigh:", "d32@8:16r*24") == first);
	EXPECT(sel_registerTypedName("weigh:", "f12@0:4*8") == other);
	EXPECT(!sel_getTypedSelector("weigh:"));
}

static void classes_made_at_run_time(void)
{
	const char *superclasses[] = { "Dial", "Object", "None" }, *names[] = { "BelowDial", "BelowObject", "OwnRoot" };
	for (int i = 0; i < 3; i++) {
		Class made = objc_allocateClassPair(objc_getClass(superclasses[i]), names[i], 0);
		EXPECT(class_addMethod(made, @selector(added), AS_IMP(lazy), "f16@0:8"));
		objc_registerClassPair(made);
		CHECK_STR(sel_getTypeEncoding(method_getName(class_getInstanceMethod(made, @selector(added)))), "f16@0:8");
	}
}

static void resolvers(void)
{
	EXPECT(!class_getInstanceMethod(objc_getClass("Dial"), @selector(absent)) && resolved == @selector(absent));
	EXPECT([(Dial *)[Dial make] lazy] == 2.5f);
}

int main(void)
{
	untyped();
	typed();
	signatures();
	classes_made_at_run_time();
	resolvers();
	return 0;
}
#endif
