// Under random edits to a tree of classes, every way of finding a method agrees with a plain search
// of arrays. Lookups come between the edits, so that caches are in every state.
#include "support/objects.h"
#include <objc/hooks.h>
#include <objc/message.h>

enum { SEEDS = 200, STEPS = 300, LOOKUPS_PER_STEP = 6, CLASSES = 10, SELECTORS = 24, NONE = -1 };
enum Side { INSTANCE, META };

// Each implementation returns its number. Zero stands for no method.
static long return_4(METHOD_ARGUMENTS) { return 4; }
static long (*const functions[])(id, SEL) = { NULL, return_1, return_2, return_3, return_4 };

static struct Model {
	Class cls;
	int parent;
	long methods[2][SELECTORS];
} models[CLASSES];
static SEL selectors[SELECTORS];
static int seed, step, names_used;

static int below(int limit) { return random() % limit; }

static Class half(int index, enum Side side) { return side == META ? metaclass_of(models[index].cls) : models[index].cls; }

static int any_class(void)
{
	int index = below(CLASSES);
	return models[index].cls ? index : any_class();
}

// Where the model keeps the method that answers, or null. A root's class side goes on to its instance side.
static long *find(int index, enum Side side, int selector)
{
	long *own = &models[index].methods[side][selector];
	if (*own) return own;
	if (models[index].parent != NONE) return find(models[index].parent, side, selector);
	return side == META ? find(index, INSTANCE, selector) : NULL;
}

static int descends_from(int index, int ancestor)
{
	return index != NONE && (index == ancestor || descends_from(models[index].parent, ancestor));
}

static const char *new_name(void)
{
	static char name[32];
	snprintf(name, sizeof name, "Class%d", names_used++);
	return name;
}

static void create(int index, int parent)
{
	Class cls = make_class(parent == NONE ? Nil : models[parent].cls, new_name());
	models[index] = (struct Model){ .cls = cls, .parent = parent };
}

static void duplicate(int index, int original)
{
	models[index] = models[original];
	EXPECT(models[index].cls = objc_duplicateClass(models[original].cls, new_name(), 0));
}

static void dispose_if_childless(int index)
{
	for (int other = 0; other < CLASSES; other++)
		if (models[other].cls && models[other].parent == index) return;
	objc_disposeClassPair(models[index].cls);
	models[index].cls = Nil;
}

// Class 0 always exists.
static void change_tree(void)
{
	int index = 1 + below(CLASSES - 1), other = any_class();
	if (!models[index].cls) {
		if (below(4)) create(index, below(8) ? other : NONE);
		else duplicate(index, other);
	} else if (below(3) == 0) {
		dispose_if_childless(index);
	} else if (!descends_from(other, index)) {
		class_setSuperclass(models[index].cls, models[other].cls);
		models[index].parent = other;
	}
}

typedef struct { int index; enum Side side; int selector; } Place;

static Place any_place(void) { return (Place){ any_class(), below(2), below(SELECTORS) }; }
static long *answer_at(Place place) { return find(place.index, place.side, place.selector); }
static Method method_at(Place place) { return class_getInstanceMethod(half(place.index, place.side), selectors[place.selector]); }

static void change_method(void)
{
	Place place = any_place(), other = any_place();
	Class cls = half(place.index, place.side);
	long *own = &models[place.index].methods[place.side][place.selector], *found = answer_at(place), number = 1 + below(4);
	IMP imp = AS_IMP(functions[number]);
	switch (below(4)) {
	case 0:
		CHECK_EQ(class_addMethod(cls, selectors[place.selector], imp, "q@:"), !*own);
		if (!*own) *own = number;
		break;
	case 1:
		CHECK_EQ(class_replaceMethod(cls, selectors[place.selector], imp, "q@:"), functions[*own]);
		*own = number;
		break;
	case 2:
		CHECK_EQ(method_setImplementation(method_at(place), imp), functions[found ? *found : 0]);
		if (found) *found = number;
		break;
	default:
		method_exchangeImplementations(method_at(place), method_at(other));
		if (found && answer_at(other)) {
			number = *found;
			*found = *answer_at(other);
			*answer_at(other) = number;
		}
	}
}

static long unanswered(METHOD_ARGUMENTS) { return 0; }
static IMP forward(UNUSED id receiver, UNUSED SEL selector) { return AS_IMP(unanswered); }

static void check(Place place)
{
	Class cls = half(place.index, place.side);
	SEL selector = selectors[place.selector];
	id instance = new_instance(models[place.index].cls), receiver = place.side == META ? (id)models[place.index].cls : instance;
	long expected = answer_at(place) ? *answer_at(place) : 0;
	int way = below(5), agrees =
		way == 0 ? class_respondsToSelector(cls, selector) == (expected != 0) :
		way == 1 ? method_getImplementation(method_at(place)) == AS_IMP(functions[expected]) :
		way == 2 ? call_long(class_getMethodImplementation(cls, selector), receiver, selector) == expected :
		way == 3 ? call_long(objc_msg_lookup(receiver, selector), receiver, selector) == expected :
		call_long(AS_IMP(objc_msgSend), receiver, selector) == expected;
	if (!agrees) FAIL("seed %d, step %d: way %d did not find implementation %ld", seed, step, way, expected);
	object_dispose(instance);
}

int main(void)
{
	__objc_msg_forward2 = forward;
	for (int index = 0; index < SELECTORS; index++) selectors[index] = sel_registerName(new_name());
	for (seed = 1; seed <= SEEDS; seed++) {
		srandom(seed);
		memset(models, 0, sizeof models);
		create(0, NONE);
		for (step = 0; step < STEPS; step++) {
			if (below(4)) change_method();
			else change_tree();
			for (int count = 0; count < LOOKUPS_PER_STEP; count++) check(any_place());
		}
	}
}
