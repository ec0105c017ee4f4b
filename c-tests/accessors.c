// The functions behind synthesised property accessors.
#include "support/objects.h"
#include <objc/objc-abi.h>

enum { OFFSET = sizeof(Class) };
static id last_copy, last_mutable_copy;

static id make_copy(METHOD_ARGUMENTS) { return last_copy = new_object(); }
static id make_mutable_copy(METHOD_ARGUMENTS) { return last_mutable_copy = new_object(); }

static id new_holder(void) { return class_createInstance(root_class(), sizeof(id)); }
static id held_by(id holder) { return objc_getProperty(holder, NULL, OFFSET, NO); }

static void the_general_form(BOOL atomic)
{
	id holder = new_holder(), value = new_object();
	objc_setProperty(holder, NULL, OFFSET, value, atomic, 0);
	objc_setProperty(holder, NULL, OFFSET, value, atomic, 0);
	CHECK_OWNERS(value, 2);

	void *pool = objc_autoreleasePoolPush();
	CHECK_EQ(objc_getProperty(holder, NULL, OFFSET, atomic), value);
	CHECK_OWNERS(value, 2 + atomic);
	objc_autoreleasePoolPop(pool);

	objc_setProperty(holder, NULL, OFFSET, value, atomic, 1);
	CHECK_EQ(held_by(holder), last_copy);
	CHECK_OWNERS(last_copy, 1);
	CHECK_OWNERS(value, 1);
	objc_setProperty(holder, NULL, OFFSET, value, atomic, 2);
	CHECK_EQ(held_by(holder), last_mutable_copy);
	objc_setProperty(holder, NULL, OFFSET, nil, atomic, 1);
	CHECK_EQ(held_by(holder), nil);
	CHECK_EQ(objc_getProperty(holder, NULL, 0, atomic), root_class());
}

static void a_specialised_setter(void (*set)(id, SEL, id, ptrdiff_t), int copies)
{
	id holder = new_holder(), value = new_object();
	set(holder, NULL, value, OFFSET);
	CHECK_EQ(held_by(holder), copies ? last_copy : value);
	CHECK_OWNERS(value, 2 - copies);
	deallocated = 0;
	set(holder, NULL, nil, OFFSET);
	CHECK_EQ(deallocated, copies);
	CHECK_OWNERS(value, 1);
}

typedef void StructCopier(void *, const void *, ptrdiff_t, BOOL, BOOL);
typedef void CxxCopier(void *, const void *, void (*)(void *, const void *));
enum { WORDS = 64, ROUNDS = 20000 };
static long shared[WORDS];

static void copy_words(void *to, const void *from) { memcpy(to, from, sizeof shared); }

typedef struct { StructCopier *get_struct, *set_struct; CxxCopier *get_cxx, *set_cxx; } Accessors;

static void *write_whole_values(void *argument)
{
	const Accessors *accessors = argument;
	long value[WORDS];
	for (long round = 1; round <= ROUNDS; round++) {
		for (int i = 0; i < WORDS; i++) value[i] = round;
		if (accessors->set_cxx) accessors->set_cxx(shared, value, copy_words);
		else accessors->set_struct(shared, value, sizeof value, YES, NO);
	}
	return NULL;
}

static void a_reader_never_sees_half_a_value(Accessors accessors)
{
	pthread_t writer;
	long value[WORDS];
	memset(shared, 0, sizeof shared);
	CHECK_EQ(pthread_create(&writer, NULL, write_whole_values, &accessors), 0);
	do {
		if (accessors.get_cxx) accessors.get_cxx(value, shared, copy_words);
		else accessors.get_struct(value, shared, sizeof value, YES, NO);
		CHECK_EQ(value[0], value[WORDS - 1]);
	} while (value[0] != ROUNDS);
	pthread_join(writer, NULL);
}

int main(void)
{
	ADD_METHOD(root_class(), copy, make_copy, "@@:");
	ADD_METHOD(root_class(), copyWithZone:, make_copy, "@@:^v");
	ADD_METHOD(root_class(), mutableCopy, make_mutable_copy, "@@:");
	ADD_METHOD(root_class(), mutableCopyWithZone:, make_mutable_copy, "@@:^v");
	the_general_form(NO);
	the_general_form(YES);
	a_specialised_setter(objc_setProperty_atomic, 0);
	a_specialised_setter(objc_setProperty_nonatomic, 0);
	a_specialised_setter(objc_setProperty_atomic_copy, 1);
	a_specialised_setter(objc_setProperty_nonatomic_copy, 1);

	a_reader_never_sees_half_a_value((Accessors){objc_getPropertyStruct, objc_setPropertyStruct, NULL, NULL});
	a_reader_never_sees_half_a_value((Accessors){objc_copyStruct, objc_copyPropertyStruct, NULL, NULL});
	a_reader_never_sees_half_a_value((Accessors){NULL, NULL, objc_getCppObjectAtomic, objc_setCppObjectAtomic});
	a_reader_never_sees_half_a_value((Accessors){NULL, NULL, objc_copyCppObjectAtomic, objc_copyCppObjectAtomic});

	// Both sides share a lock here, which must be taken only once.
	char text[] = "abcd";
	objc_copyStruct(text + 1, text, 1, YES, NO);
	objc_getPropertyStruct(text + 3, text + 2, 1, NO, NO);
	CHECK_STR(text, "aacc");
}
