/*
 * Inspecting and changing classes, objects, methods, properties, protocols and selectors.
 *
 * Unless its comment says otherwise, a function here:
 * - may be called from any thread;
 * - accepts nil, Nil or null, and then does nothing and returns zero;
 * - returns strings that the runtime owns.
 *
 * A function with "copy" in its name returns memory for the caller to free(). A copied list ends
 * with a null entry and is itself null when empty; its length goes to `*count` unless that is null.
 */
#ifndef OBJC_RS_RUNTIME_FUNCTIONS_H
#define OBJC_RS_RUNTIME_FUNCTIONS_H

#include "message.h"
#include "objc-decls.h"
#include "objc-types.h"
#include "runtime-deprecated.h"
#include "slot.h"
#include "type-codes.h"

/* libobjc2 gives a class found by name as id, the others as Class. In C, void * suits both. */
#if defined(__OBJC__) && defined(__clang__)
#  define OBJC_RS_FOUND_CLASS id
#elif !defined(__OBJC__) && !defined(__cplusplus)
#  define OBJC_RS_FOUND_CLASS void *
#elif OBJC_DIALECT == OBJC_DIALECT_GNUSTEP
#  define OBJC_RS_FOUND_CLASS id
#else
#  define OBJC_RS_FOUND_CLASS Class
#endif

#if OBJC_DIALECT == OBJC_DIALECT_GCC
#  define OBJC_RS_IVAR_LAYOUT const char *
#else
#  define OBJC_RS_IVAR_LAYOUT const uint8_t *
#endif

/* Binds a query to the entry point that answers as Apple's runtime does. */
#if OBJC_DIALECT == OBJC_DIALECT_APPLE
#  define OBJC_RS_BY_DIALECT(name) __asm__("__apple_" #name)
#else
#  define OBJC_RS_BY_DIALECT(name)
#endif

OBJC_RS_BEGIN_DECLS

/** A method's name and type encoding. */
struct objc_method_description {
    SEL name;
#if OBJC_DIALECT == OBJC_DIALECT_GNUSTEP
    const char *types;
#else
    char *types;
#endif
};

/** One attribute of a property, such as {"T", "i"} or {"N", ""}. */
typedef struct {
    const char *name;
    const char *value;
} objc_property_attribute_t;

/* ---- Finding classes ---- */

/**
 * The class of this name. If there is none, asks the class hooks, then returns Nil. A hook that
 * looks up the same name is not asked again.
 */
OBJC_RS_FOUND_CLASS objc_getClass(const char *name);
/** The metaclass of objc_getClass(name). */
OBJC_RS_FOUND_CLASS objc_getMetaClass(const char *name);
/** The class of this name, or Nil. Does not ask _objc_lookup_class or the unknown-class handler. */
Class objc_lookUpClass(const char *name);
/** Like objc_getClass, but stops the program with a message instead of returning Nil. */
Class objc_getRequiredClass(const char *name);
/**
 * Stores up to `capacity` classes and returns how many. With no room for any, and always in Apple's
 * dialect, returns how many exist.
 */
int objc_getClassList(Class *buffer, int capacity) OBJC_RS_BY_DIALECT(objc_getClassList);
/** Every registered class. */
Class *objc_copyClassList(unsigned int *count);
/** Makes `alias` another name for `cls`. NO if the name already means a different class. */
BOOL class_registerAlias_np(Class cls, const char *alias) OBJC_NONPORTABLE;
/** The class that `alias` is another name for. Nil for a class's own name. */
Class alias_getClass(const char *alias) OBJC_NONPORTABLE;

/** As the `image` of objc_enumerateClasses: the classes that were made at run time. */
#define OBJC_DYNAMIC_CLASSES ((const void *)-1)
#ifdef __BLOCKS__
/**
 * Calls `visit` with each class of an image that passes the three filters, until it sets `*stop`.
 * `image` is a dlopen handle, OBJC_DYNAMIC_CLASSES, or null for the caller's own image.
 * A null filter passes every class.
 */
void objc_enumerateClasses(const void *image, const char *name_prefix, Protocol *conforming_to,
                           Class subclassing, void (^visit)(Class cls, BOOL *stop)) OBJC_NOT_TAIL_CALLED;
#endif

/** Supplies a class that objc_getClass does not know, or Nil. */
typedef Class (*objc_get_unknown_class_handler)(const char *name);
/** Sets that handler and returns the previous one. */
objc_get_unknown_class_handler
objc_setGetUnknownClassHandler(objc_get_unknown_class_handler handler);

/** Stores a class for an unknown name and returns YES, or passes the call to the previous hook. */
typedef BOOL (*objc_hook_getClass)(const char *name, Class *found);
/** Installs that hook. `*previous`, which is never null, is stored before the hook can run. */
void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *previous);

/**
 * Hook: called for each class that an image brings, with a null `category`. Under the gcc,
 * gnustep-1 and objfw ABIs it is called for each category too.
 */
extern void (*_objc_load_callback)(Class cls, struct objc_category *category);

/* ---- Images ---- */

/** The path of the executable or library that defines `cls`; null if it was made at run time. */
const char *class_getImageName(Class cls);
/** The paths of the images that hold Objective-C metadata. Free only the list. */
const char **objc_copyImageNames(unsigned int *count);
/** The names of the classes that the image at this path defines. Free only the list. */
const char **objc_copyClassNamesForImage(const char *image, unsigned int *count);

/** Stores the answer for class_getImageName and returns YES, or calls the previous hook. */
typedef BOOL (*objc_hook_getImageName)(Class cls, const char **name);
/** Installs that hook. `*previous`, which is never null, is stored before the hook can run. */
void objc_setHook_getImageName(objc_hook_getImageName hook, objc_hook_getImageName *previous);

/* ---- Classes ---- */

/** The class's name; "nil" for Nil. */
const char *class_getName(Class cls);
/** The superclass; Nil for a root class. */
Class class_getSuperclass(Class cls);
/** Moves `cls` under another superclass and returns the old one. Ivars do not move. */
Class class_setSuperclass(Class cls, Class superclass);
/** Whether `cls` is a metaclass. */
BOOL class_isMetaClass(Class cls);
/** The size of an instance, without extra bytes. */
size_t class_getInstanceSize(Class cls);
/** The number last given to class_setVersion; 0 at first. */
int class_getVersion(Class cls);
/** Records a version number, for archivers. */
void class_setVersion(Class cls, int version);

/**
 * Starts a new class and its metaclass, each followed by `extra_bytes`. A Nil superclass makes a
 * root class. Returns Nil if the name is taken.
 */
Class objc_allocateClassPair(Class superclass, const char *name, size_t extra_bytes);
/** Finishes a class from objc_allocateClassPair: it can now be found by name and instantiated. */
void objc_registerClassPair(Class cls);
/** Frees a class from objc_allocateClassPair. It must have no instances and no subclasses. */
void objc_disposeClassPair(Class cls);
/** Registers a sibling of `original` that has its ivars, methods, protocols and properties. */
Class objc_duplicateClass(Class original, const char *name, size_t extra_bytes);

/* ---- Objects ---- */

/** A zeroed instance followed by `extra_bytes`, with its C++ ivars constructed and one owner. */
OBJC_RETURNS_RETAINED id class_createInstance(Class cls, size_t extra_bytes);
/** A new instance with the same ivars and `extra_bytes`; ARC's strong and weak ivars stay sound. */
OBJC_RETURNS_RETAINED id object_copy(id object, size_t extra_bytes);
/** Destroys and frees an instance from class_createInstance, without -dealloc. Returns nil. */
id object_dispose(id object);
/** Makes an instance in the caller's memory, which must be zeroed, aligned and large enough. */
id objc_constructInstance(Class cls, void *bytes);
/** Destroys an instance's ivars, associations and weak references, and returns its memory. */
void *objc_destructInstance(id object);
/** The extra bytes that follow an instance or a class. */
void *object_getIndexedIvars(id object);

/** The object's class, also for a tagged pointer. A hidden per-object class is skipped. */
Class object_getClass(id object);
/** Changes the object's class and returns the old one. A tagged pointer is left alone. */
Class object_setClass(id object, Class cls);
/** The name of the object's class; "nil" for nil. */
const char *object_getClassName(id object);
/** Whether the object is a class or a metaclass. */
BOOL object_isClass(id object);

/** A pointer with any of these bits set is a tagged pointer, or "small object". */
#define OBJC_SMALL_OBJECT_MASK 7
/** The number of tag bits. */
#define OBJC_SMALL_OBJECT_SHIFT 3
/** Makes `cls` the class of pointers with this tag. NO if the tag is taken or out of range. */
BOOL objc_registerSmallObjectClass_np(Class cls, uintptr_t tag);

/** class_addMethod for one object alone, through a hidden class. */
BOOL object_addMethod_np(id object, SEL name, IMP imp, const char *types);
/** class_replaceMethod for one object alone, through a hidden class. */
IMP object_replaceMethod_np(id object, SEL name, IMP imp, const char *types);
/** A new instance that inherits the per-object methods and the associations of `prototype`. */
OBJC_RETURNS_RETAINED id object_clone_np(id prototype);
/** The object from which this one was cloned, or nil. */
id object_getPrototype_np(id object);

/* ---- Instance variables ---- */

/** The ivar of this name in `cls` or a superclass. */
Ivar class_getInstanceVariable(Class cls, const char *name);
/** The ivar of this name in the metaclass. */
Ivar class_getClassVariable(Class cls, const char *name);
/** The ivars that `cls` itself declares. */
Ivar *class_copyIvarList(Class cls, unsigned int *count);
/** Adds an ivar to a class that is not yet registered. NO if it is, or if the name is taken. */
BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                   const char *type);

/** The ivar's name. */
const char *ivar_getName(Ivar ivar);
/** The ivar's type encoding. */
const char *ivar_getTypeEncoding(Ivar ivar);
/** The ivar's distance in bytes from the start of an instance. */
ptrdiff_t ivar_getOffset(Ivar ivar);

/** Reads an object ivar, through the weak table if it is weak. */
id object_getIvar(id object, Ivar ivar);
/** Writes an object ivar as its ownership demands; with none known, simply assigns. */
void object_setIvar(id object, Ivar ivar, id value);
/** Like object_setIvar, but treats an ivar of unknown ownership as strong. */
void object_setIvarWithStrongDefault(id object, Ivar ivar, id value);
/** Finds an ivar by name. Unless `value` is null, stores there the value of a pointer-sized ivar, or
 *  the address of a struct, union or array. For a class of GCC's or Apple's dialect, that ivar's first
 *  word is passed instead, here and below. */
Ivar object_getInstanceVariable(id object, const char *name, void **value);
/** object_setIvar by name. A struct, union or array is copied from where `value` points. Returns the ivar. */
Ivar object_setInstanceVariable(id object, const char *name, void *value);
/** object_setIvarWithStrongDefault by name. Returns the ivar. */
Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name, void *value);

/** Which words are strong references: each byte is (words to skip << 4 | words that are). */
OBJC_RS_IVAR_LAYOUT class_getIvarLayout(Class cls);
/** Which words are weak references, in the same form. */
OBJC_RS_IVAR_LAYOUT class_getWeakIvarLayout(Class cls);
/** Sets the strong layout of a class that is not yet registered. The string is copied. */
void class_setIvarLayout(Class cls, OBJC_RS_IVAR_LAYOUT layout);
/** Sets the weak layout of a class that is not yet registered. The string is copied. */
void class_setWeakIvarLayout(Class cls, OBJC_RS_IVAR_LAYOUT layout);
/** Does nothing, since there is no garbage collector to hide the ivar from. */
void class_ivar_set_gcinvisible(Class cls, const char *name, BOOL invisible) OBJC_NONPORTABLE;

/* ---- Methods ---- */

/** The instance method of this name in `cls` or a superclass. Failing that, asks the resolver. */
Method class_getInstanceMethod(Class cls, SEL name) OBJC_RS_BY_DIALECT(class_getInstanceMethod);
/** The same for a class method. */
Method class_getClassMethod(Class cls, SEL name) OBJC_RS_BY_DIALECT(class_getClassMethod);
/** The methods of `cls` itself and its categories. Pass the metaclass for class methods. */
Method *class_copyMethodList(Class cls, unsigned int *count);
/**
 * Whether instances have a method of this name. Asks the resolver only in Apple's dialect, and first
 * runs +initialize for a class of GCC's.
 */
BOOL class_respondsToSelector(Class cls, SEL name) OBJC_RS_BY_DIALECT(class_respondsToSelector);
/** What a message to an instance would call, which may be a forwarding function. */
IMP class_getMethodImplementation(Class cls, SEL name)
    OBJC_RS_BY_DIALECT(class_getMethodImplementation);
/** class_getMethodImplementation for a method that returns a struct in memory. */
IMP class_getMethodImplementation_stret(Class cls, SEL name)
    OBJC_RS_BY_DIALECT(class_getMethodImplementation_stret);
/** Adds a method, which may override an inherited one. NO if `cls` itself already has it. */
BOOL class_addMethod(Class cls, SEL name, IMP imp, const char *types);
/**
 * Replaces the class's own method and returns the old IMP, or adds one and returns null. For a class
 * of GCC's dialect it then returns the inherited IMP, if there is one.
 */
IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types);

/** The selector that sel_registerName gives; for a class of GCC's dialect, one with types. */
SEL method_getName(Method method);
/** The method's selector, with its types. */
SEL method_getTypedSelector_np(Method method) OBJC_NONPORTABLE;
/** The method's name and types. The runtime owns the record. */
struct objc_method_description *method_getDescription(Method method);
/** The method's code. */
IMP method_getImplementation(Method method);
/** Replaces the method's code, for subclasses too, and returns the old code. */
IMP method_setImplementation(Method method, IMP imp);
/** Swaps the code of two methods. */
void method_exchangeImplementations(Method first, Method second);

/** The encoding of the method's result and arguments. */
const char *method_getTypeEncoding(Method method);
/** The number of arguments, counting self and _cmd. */
unsigned method_getNumberOfArguments(Method method);
/** The encoding of the result. */
char *method_copyReturnType(Method method);
/** The encoding of one argument, where self is 0; null past the last. */
char *method_copyArgumentType(Method method, unsigned int index);
/** Writes the encoding of the result as strncpy would. */
void method_getReturnType(Method method, char *buffer, size_t size);
/** Writes the encoding of one argument as strncpy would; "" past the last. */
void method_getArgumentType(Method method, unsigned int index, char *buffer, size_t size);

/* ---- Selectors ---- */

/** The one untyped selector of this name. The name is copied. */
SEL sel_registerName(const char *name);
/** The same as sel_registerName. */
SEL sel_getUid(const char *name);
/** The selector's name; "<null selector>" for null. */
const char *sel_getName(SEL selector);
/** Whether two selectors have the same name. Their addresses and types may still differ. */
BOOL sel_isEqual(SEL first, SEL second);
/** Whether this is a registered selector. */
BOOL sel_isMapped(SEL selector);

/** The selector with this name and these types. Types serve forwarding, never dispatch. */
SEL sel_registerTypedName_np(const char *name, const char *types) OBJC_NONPORTABLE;
/** The same, but gives an earlier selector whose types differ only in offsets and qualifiers. */
SEL sel_registerTypedName(const char *name, const char *types) OBJC_NONPORTABLE;
/** The selector's types, or null. */
const char *sel_getType_np(SEL selector) OBJC_NONPORTABLE;
/** GCC's name for sel_getType_np. */
const char *sel_getTypeEncoding(SEL selector) OBJC_NONPORTABLE;
/** The typed selector of this name if there is exactly one, otherwise null. */
SEL sel_getTypedSelector(const char *name) OBJC_NONPORTABLE;
/** Stores up to `capacity` of the encodings known for a name, and returns how many are known. */
unsigned sel_copyTypes_np(const char *name, const char **types, unsigned capacity) OBJC_NONPORTABLE;
/** Stores up to `capacity` of a name's typed selectors, and returns how many there are. */
unsigned sel_copyTypedSelectors_np(const char *name, SEL *selectors,
                                   unsigned capacity) OBJC_NONPORTABLE;
/** Every selector of this name, the untyped one included. */
SEL *sel_copyTypedSelectorList(const char *name, unsigned int *count) OBJC_NONPORTABLE;

/* ---- Properties ---- */

/** The property of this name in `cls` or a superclass. */
objc_property_t class_getProperty(Class cls, const char *name);
/** The properties of `cls` itself and its categories. Pass the metaclass for class properties. */
objc_property_t *class_copyPropertyList(Class cls, unsigned int *count);
/** Declares a property, without making accessors. NO if `cls` already has it. */
BOOL class_addProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                       unsigned int count);
/** Replaces a property's attributes, or declares it. */
void class_replaceProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                           unsigned int count);

/** The property's name. */
const char *property_getName(objc_property_t property);
/** The property's attributes as one string, such as "Ti,N,V_age". */
const char *property_getAttributes(objc_property_t property);
/** The property's attributes. One free() releases the list and its strings. */
objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
                                                      unsigned int *count);
/** The value of one attribute: "" if it has none, null if the attribute is absent. */
char *property_copyAttributeValue(objc_property_t property, const char *name);

/* ---- Protocols ---- */

/** The protocol of this name. */
Protocol *objc_getProtocol(const char *name);
/** Every registered protocol. */
Protocol *__unsafe_unretained *objc_copyProtocolList(unsigned int *count);
/**
 * Whether `cls` adopts `protocol`, or a protocol that inherits from it. Superclasses count too,
 * except in Apple's dialect and for a class of GCC's.
 */
BOOL class_conformsToProtocol(Class cls, Protocol *protocol)
    OBJC_RS_BY_DIALECT(class_conformsToProtocol);
/** The protocols that `cls` itself and its categories adopt. */
Protocol *__unsafe_unretained *class_copyProtocolList(Class cls, unsigned int *count);
/** Makes `cls` adopt `protocol`. NO if it already conforms. */
BOOL class_addProtocol(Class cls, Protocol *protocol) OBJC_RS_BY_DIALECT(class_addProtocol);

/** The protocol's name. */
const char *protocol_getName(Protocol *protocol);
/** Whether two protocols have the same name. Each image may hold its own copy of one. */
BOOL protocol_isEqual(Protocol *first, Protocol *second);
/** Whether `protocol` is `other` or inherits from it. */
BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other);
/** The protocols from which this one inherits directly. */
Protocol *__unsafe_unretained *protocol_copyProtocolList(Protocol *protocol, unsigned int *count);
/**
 * A method of the protocol or, except in GCC's dialect, of one that it inherits from. Both fields
 * are null if there is none.
 */
struct objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL name,
                                                             BOOL required, BOOL instance);
/** That method's encoding, with class names and block signatures if the compiler recorded them. */
const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL name, BOOL required,
                                            BOOL instance);
/** The protocol's own methods of one kind. */
struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *protocol,
                                                                   BOOL required, BOOL instance,
                                                                   unsigned int *count);
/** A property of the protocol or of one that it inherits from. */
objc_property_t protocol_getProperty(Protocol *protocol, const char *name, BOOL required,
                                     BOOL instance);
/** The protocol's own required instance properties. */
objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count);
/** The protocol's own properties of one kind. */
objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count, BOOL required,
                                            BOOL instance);

/** Starts a new protocol. Returns null if the name is taken. */
Protocol *objc_allocateProtocol(const char *name);
/** Adds a method to a protocol that is not yet registered. */
void protocol_addMethodDescription(Protocol *protocol, SEL name, const char *types, BOOL required,
                                   BOOL instance);
/** Makes a protocol that is not yet registered inherit from `parent`. */
void protocol_addProtocol(Protocol *protocol, Protocol *parent);
/** Adds a property to a protocol that is not yet registered. */
void protocol_addProperty(Protocol *protocol, const char *name,
                          const objc_property_attribute_t *attributes, unsigned int count,
                          BOOL required, BOOL instance);
/** Finishes a protocol from objc_allocateProtocol: it can now be found, and no longer changed. */
void objc_registerProtocol(Protocol *protocol);

/* ---- Associated objects and weak references ---- */

/** How an association holds its value: one of the constants below. */
#if OBJC_DIALECT == OBJC_DIALECT_APPLE && !defined(__cplusplus)
typedef OBJC_ENUM(uintptr_t, objc_AssociationPolicy) {
#else
typedef uintptr_t objc_AssociationPolicy;
enum {
#endif
    OBJC_ASSOCIATION_ASSIGN = 0,           /**< not retained */
    OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1, /**< retained */
    OBJC_ASSOCIATION_COPY_NONATOMIC = 3,   /**< sent -copy */
    OBJC_ASSOCIATION_RETAIN = 0x301,       /**< retained; a read retains and autoreleases it */
    OBJC_ASSOCIATION_COPY = 0x303          /**< sent -copy; a read retains and autoreleases it */
};

/** Attaches `value` to `object` until the object is destroyed. A nil value removes the key. */
void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy);
/** The value attached under `key`, or nil. */
id objc_getAssociatedObject(id object, const void *key);
/** Removes all of an object's associations. */
void objc_removeAssociatedObjects(id object);

/** Makes `*location`, which is nil or already weak, a weak reference, and returns the object, or nil if
 *  it is dying. The location does not hold the object's address: read it with objc_loadWeak. */
id objc_storeWeak(id *location, id object);
/** Reads a weak reference, retained and autoreleased; nil once the object has begun to die. */
id objc_loadWeak(id *location);

/* ---- Blocks ---- */

/**
 * An IMP that calls a copy of `block` with self and the method's arguments, but no _cmd. NULL if
 * memory runs out, or if the built-in IMPs are all in use and the system allows no new code.
 */
IMP imp_implementationWithBlock(id block);
/** The block behind such an IMP; nil for any other IMP. */
id imp_getBlock(IMP imp);
/** Frees such an IMP and releases its block. NO for any other IMP. */
BOOL imp_removeBlock(IMP imp);
/** The method encoding for the block's IMP; null unless the block's first argument is an object. */
char *block_copyIMPTypeEncoding_np(id block);

/** Puts the block classes, below _NSBlock, under `root`. NO if they already have a root. */
BOOL objc_create_block_classes_as_subclasses_of(Class root) OBJC_NONPORTABLE;
/**
 * Does the same, and gives them Apple's names: __NSStackBlock__, __NSMallocBlock__ and
 * __NSGlobalBlock__, below NSBlock. Only libobjc-rs has this function.
 */
BOOL objc_adopt_block_classes_np(Class root) OBJC_NONPORTABLE;

/* ---- Language support ---- */

/** Reports a collection that changed during for...in: calls the handler, or else aborts. */
void objc_enumerationMutation(id collection);
/** Sets that handler, which usually throws. */
void objc_setEnumerationMutationHandler(void (*handler)(id collection));

/**
 * Chooses how a C++ catch clause matches a thrown object: by its class (1, the default) or by the
 * static type that was thrown (0). Returns the previous choice.
 */
int objc_set_apple_compatible_objcxx_exceptions(int enabled) OBJC_NONPORTABLE;

OBJC_RS_END_DECLS

#undef OBJC_RS_BY_DIALECT
#undef OBJC_RS_FOUND_CLASS
#undef OBJC_RS_IVAR_LAYOUT

/* GCC declares these here. Source for Apple's runtime, which lacks them, often defines its own. */
#if OBJC_DIALECT != OBJC_DIALECT_APPLE
#  include "encoding.h"
#endif

#endif
