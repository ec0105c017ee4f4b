/* Enters every assembly routine: with nil, with an empty cache and with a filled one. */
#include "../support/objects.h"
#include <dlfcn.h>
#include <objc/message.h>

/* Covers every routine here, with the result's address first where it is in memory. */
static void call(AnyFunction routine, int result_is_in_memory, void *receiver, const void *selector)
{
	if (result_is_in_memory)
		AS(Big (*)(void *, const void *), routine)(receiver, selector);
	else
		AS(void (*)(void *, const void *), routine)(receiver, selector);
}

static void call_exported(const char *name)
{
	AnyFunction routine = (AnyFunction)dlsym(RTLD_DEFAULT, name);
	int in_memory = !!strstr(name, "stret");
	Class base = make_class(root_class(), name);
	ADD_LONG_METHOD(base, small, return_1);
	ADD_METHOD(base, big, return_big, BIG_METHOD_TYPES);
	SEL selector = in_memory ? SELECTOR(big) : SELECTOR(small);
	struct { void *messenger; SEL selector; } reference = { NULL, selector };
	const void *second = selector;
	if (strstr(name, "fixup")) second = &reference;
	if (strstr(name, "invoke")) second = class_getInstanceMethod(base, selector);

	char subclass_name[64];
	snprintf(subclass_name, sizeof subclass_name, "%sSubclass", name);
	id object = new_instance(make_class(base, subclass_name));
	id receivers[] = { nil, object, object };
	for (int index = 0; index < 3; index++) {
		struct { id receiver; Class cls; } super = { receivers[index], object_getClass(object) };
		call(routine, in_memory, strstr(name, "Super") ? (void *)&super : receivers[index], second);
	}
}

/* These are reached only through a lookup. */
static void call_looked_up(id object)
{
	const char *types[] = { "D@:", "jD@:", BIG_METHOD_TYPES };
	for (int index = 0; index < 3; index++) {
		SEL selector = sel_registerTypedName_np(types[index], types[index]);
		call((AnyFunction)objc_msg_lookup(object, selector), index == 2, object, selector);
		call((AnyFunction)objc_msg_lookup(nil, selector), index == 2, nil, selector);
	}
}

static void *return_null(void) { return NULL; }

/* The arguments name the exported routines. */
int main(int argc, char **argv)
{
	ADD_METHOD(root_class(), doesNotRecognizeSelector:, do_nothing, "v@::");
	for (int index = 1; index < argc; index++) call_exported(argv[index]);
	call_looked_up(new_object());
	Class relay = make_class(root_class(), "Relay");
	ADD_METHOD(relay, forward::, return_null, "^v@::^v");
	call_looked_up(new_instance(relay));
}
