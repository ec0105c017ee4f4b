#include <objc/runtime.h>
#include <stdlib.h>

int main(void)
{
	Class root = objc_allocateClassPair(Nil, "Made", 0);
	objc_registerClassPair(root);
	for (size_t extra = 0; extra < 100; extra++) {
		id object = class_createInstance(root, extra);
		if (object_getClass(object) != root) return 1;
		free(object);
	}
	return 0;
}
