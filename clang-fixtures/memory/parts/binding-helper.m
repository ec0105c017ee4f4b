/* A binding may compile a file like this one, which gives its image metadata but no messages. */
#include <objc/objc.h>

int binding_throws(void (*function)(void))
{
	@try { function(); } @catch (id exception) { return 1; }
	return 0;
}
