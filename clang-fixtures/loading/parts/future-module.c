/* Registers metadata of a version that no compiler emits yet. */
void __objc_exec_class(void *module);
void __objc_load(void *image);

#ifdef LEGACY
static long symbols[4];
static struct { long version, size; const char *file; void *symbols; } module = { 4711, 32, "future.m", symbols };
__attribute__((constructor)) static void announce(void) { __objc_exec_class(&module); }
#else
static long image[17] = { 4711 };
__attribute__((constructor)) static void announce(void) { __objc_load(image); }
#endif
