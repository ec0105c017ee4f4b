/* Declarations with one mistake each, which the check must find. */

/* An argument too few. */
void *class_getInstanceMethod(void *cls);
/* The same, of a naked function. */
void *objc_getProperty(void *object, void *selector, long offset);
/* An argument too narrow. */
void *class_createInstance(void *cls, unsigned extra_bytes);
/* An argument of the wrong kind. */
void class_setVersion(void *cls, float version);
/* A result too wide. */
int class_isMetaClass(void *cls);
/* A result where there is none. */
void *objc_release(void *object);
/* A pointer to the wrong integer. */
void **class_copyIvarList(void *cls, unsigned long *count);
/* A callback with an argument too many. */
void objc_setEnumerationMutationHandler(void (*handler)(void *, void *));
/* A struct result that lacks a field. */
struct short_description { void *name; };
struct short_description protocol_getMethodDescription(void *, void *, char, char);
/* A hook with an argument too few. */
extern void *(*objc_proxy_lookup)(void *receiver);
/* A variable too narrow. */
extern unsigned objc_method_cache_version;

/* Two fields swapped. */
struct objc_slot { void *owner, *cachedFor; const char *types; void *method; int version; void *selector; };
