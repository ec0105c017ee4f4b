/*
 * The start-up object of an image that uses a Foundation built for GCC's runtime, as Debian's is.
 *
 * That library defines the names below itself, in ways that do not suit clang's blocks or weak
 * references. A program comes first in every symbol lookup, so these definitions serve the whole
 * process, in whichever order the libraries were linked. They are weak so that a build may list this
 * object twice, and they only forward, since they stay in the program when the runtime changes.
 * src/edit/foundation/linking.rs checks that they have not been hidden.
 */
#include <stdbool.h>
#include <stddef.h>

#define OVERRIDE __attribute__((weak, visibility("default")))

size_t NSExtraRefCount(void *object);

void *objc_retainBlock(const void *block);
void _objc_foundation_block_release(const void *block);
void _objc_foundation_block_object_assign(void *field, const void *captured, int flags);
void _objc_foundation_block_object_dispose(const void *captured, int flags);
bool _objc_foundation_drop_owner(void *object);
void _objc_foundation_start(size_t (*extra_owners)(void *), void (*code_in_image)(void));
extern char _OBJC_METACLASS__NSConcreteStackBlock[];

/* Room for the class, which the runtime fills in. */
OVERRIDE void *_NSConcreteStackBlock[17] = { _OBJC_METACLASS__NSConcreteStackBlock };

OVERRIDE void *_Block_copy(const void *block) { return objc_retainBlock(block); }

OVERRIDE void _Block_release(const void *block) { _objc_foundation_block_release(block); }

OVERRIDE void _Block_object_assign(void *field, const void *captured, int flags)
{
	_objc_foundation_block_object_assign(field, captured, flags);
}

OVERRIDE void _Block_object_dispose(const void *captured, int flags)
{
	_objc_foundation_block_object_dispose(captured, flags);
}

OVERRIDE bool NSDecrementExtraRefCountWasZero(void *object) { return _objc_foundation_drop_owner(object); }

/* Before the image's own classes load. */
__attribute__((constructor(101))) static void start(void) { _objc_foundation_start(NSExtraRefCount, start); }
