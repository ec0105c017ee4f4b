/* Given Nil, nil or NULL, the introspection functions return nothing (and a count of
 * zero) or do nothing. Each call runs in its own process, so that all faults are listed.
 * Authority: Apple's documentation of these functions, and Apple's runtime where the
 * documentation is silent. The text returned as the name of nothing is left open. */
// test-matrix: few
#include "root.h"
#include <sys/wait.h>

@protocol Some - (void)thing; @end
@interface Sample : Root <Some> { id field; } @end
@implementation Sample
- (void)thing {}
@end

static int wrong;
static void report(const char *what)
{
	int status;
	wait(&status);
	if (!status) return;
	fprintf(stderr, "expected %s; got %s\n", what, WIFEXITED(status) ? "false" : strsignal(WTERMSIG(status)));
	wrong = 1;
}
#define HOLDS(e) do { if (!fork()) _exit(!(e)); report(#e); } while (0)
#define ZERO(e) HOLDS(!(e))
#define RETURNS(e) HOLDS(((void)(e), 1))
#define EMPTY(e) HOLDS(!(e) && n == 0)

int main(void)
{
	unsigned n = 99;
	char text[4] = "xxx";
	Class c = [Sample class];
	id o = [Sample new];
	SEL s = @selector(thing);
	Protocol *p = @protocol(Some);
	Ivar v = class_getInstanceVariable(c, "field");
	Method m = class_getInstanceMethod(c, s);
	IMP imp = method_getImplementation(m);

	HOLDS(class_getName(Nil)); ZERO(class_getSuperclass(Nil)); ZERO(class_isMetaClass(Nil));
	ZERO(class_getInstanceSize(Nil)); ZERO(class_getVersion(Nil)); RETURNS(class_setVersion(Nil, 1));
	ZERO(class_getInstanceVariable(Nil, "x")); ZERO(class_getInstanceVariable(c, NULL));
	ZERO(class_getClassVariable(Nil, "x")); ZERO(class_createInstance(Nil, 0));
	ZERO(class_getInstanceMethod(Nil, s)); ZERO(class_getInstanceMethod(c, NULL));
	ZERO(class_getClassMethod(Nil, s)); ZERO(class_getClassMethod(c, NULL));
	ZERO(class_getMethodImplementation(Nil, s)); ZERO(class_getMethodImplementation(c, NULL));
	ZERO(class_respondsToSelector(Nil, s)); ZERO(class_respondsToSelector(c, NULL));
	ZERO(class_conformsToProtocol(Nil, p)); ZERO(class_conformsToProtocol(c, nil));
	ZERO(class_getProperty(Nil, "x")); ZERO(class_getProperty(c, NULL));
	ZERO(class_getIvarLayout(Nil)); ZERO(class_getWeakIvarLayout(Nil));
	EMPTY(class_copyIvarList(Nil, &n)); EMPTY(class_copyMethodList(Nil, &n));
	EMPTY(class_copyPropertyList(Nil, &n)); EMPTY(class_copyProtocolList(Nil, &n));
	HOLDS(class_copyIvarList(c, NULL)); HOLDS(class_copyMethodList(c, NULL));
	HOLDS(class_copyProtocolList(c, NULL)); HOLDS(objc_copyClassList(NULL)); HOLDS(objc_copyProtocolList(NULL));
	ZERO(class_addMethod(Nil, s, imp, "v@:")); ZERO(class_replaceMethod(Nil, s, imp, "v@:"));
	ZERO(class_addIvar(Nil, "x", 4, 2, "i")); ZERO(class_addProtocol(Nil, p));
	ZERO(class_addProperty(Nil, "x", NULL, 0));

	ZERO(object_getClass(nil)); ZERO(object_setClass(nil, c)); RETURNS(object_getClassName(nil));
	ZERO(object_getIndexedIvars(nil)); ZERO(object_dispose(nil));
	ZERO(object_getIvar(nil, v)); ZERO(object_getIvar(o, NULL));
	RETURNS(object_setIvar(nil, v, o)); RETURNS(object_setIvar(o, NULL, o));
	ZERO(object_getInstanceVariable(nil, "field", NULL)); ZERO(object_setInstanceVariable(nil, "field", NULL));
	ZERO(objc_getAssociatedObject(nil, &n)); RETURNS(objc_removeAssociatedObjects(nil));
	RETURNS(objc_setAssociatedObject(nil, &n, nil, OBJC_ASSOCIATION_ASSIGN));
	ZERO(objc_getClass(NULL)); ZERO(objc_lookUpClass(NULL)); ZERO(objc_getMetaClass(NULL));

	ZERO(ivar_getName(NULL)); ZERO(ivar_getOffset(NULL)); ZERO(ivar_getTypeEncoding(NULL));
	ZERO(method_getName(NULL)); ZERO(method_getImplementation(NULL)); ZERO(method_getTypeEncoding(NULL));
	ZERO(method_getNumberOfArguments(NULL)); ZERO(method_setImplementation(NULL, imp));
	ZERO(method_copyReturnType(NULL)); ZERO(method_copyArgumentType(NULL, 0));
	ZERO((method_getReturnType(NULL, text, 4), text[0])); ZERO((method_getArgumentType(NULL, 0, text, 4), text[0]));
	RETURNS(method_exchangeImplementations(m, NULL));
	HOLDS(sel_getName(NULL)); ZERO(sel_registerName(NULL)); ZERO(sel_isEqual(s, NULL)); HOLDS(sel_isEqual(NULL, NULL));

	EMPTY(property_copyAttributeList(NULL, &n)); ZERO(property_copyAttributeValue(NULL, "T"));
	RETURNS(protocol_getName(nil)); ZERO(protocol_isEqual(p, nil));
	ZERO(protocol_conformsToProtocol(nil, p)); ZERO(protocol_conformsToProtocol(p, nil));
	ZERO(protocol_getMethodDescription(nil, s, YES, YES).name); ZERO(protocol_getProperty(nil, "x", YES, YES));
	EMPTY(protocol_copyMethodDescriptionList(nil, YES, YES, &n));
	EMPTY(protocol_copyPropertyList(nil, &n)); EMPTY(protocol_copyProtocolList(nil, &n));
	HOLDS(protocol_copyMethodDescriptionList(p, YES, YES, NULL));
	return wrong;
}
