#include <objc/runtime.h>

typedef struct {
	void (*throw_it)(id object);
	/* Returns the object that `body` throws. */
	id (*catch_it)(void (*body)(void));
	/* Adds one to `steps` in a handler that rethrows, and one in @finally. */
	void (*pass_it)(void (*body)(void), int *steps);
} Frames;
