/*
 * Registers an executable or shared library that holds code of Apple's ABI.
 *
 * For that ABI clang emits metadata but no constructor, so this file supplies one. The other
 * headers include it under -fobjc-runtime=macosx, ios and watchos; lib/libobjc-rs/apple-start.o is
 * the same code for images that include none of them. Any number of copies may be linked together.
 */
#ifndef OBJC_RS_APPLE_IMAGE_H
#define OBJC_RS_APPLE_IMAGE_H

#include "objc-image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that an image which uses nothing else from the runtime need not link it. */
void __objc_load_apple(struct objc_apple_image *image) __attribute__((__weak__));

/* The linker defines these for each section that exists. Hidden, so that they are this image's. */
#define OBJC_RS_DECLARE_BOUNDS(section)                                                            \
    extern char __start_##section[] __attribute__((__weak__, __visibility__("hidden")));           \
    extern char __stop_##section[] __attribute__((__weak__, __visibility__("hidden")));
#define OBJC_RS_BOUNDS(section) {__start_##section, __stop_##section},
#define OBJC_RS_EACH_SECTION(X)                                                                    \
    X(objc_selrefs) X(objc_msgrefs) X(objc_protolist) X(objc_protorefs) X(objc_classlist)          \
    X(objc_catlist) X(objc_classrefs) X(objc_superrefs) X(cfstring)

OBJC_RS_EACH_SECTION(OBJC_RS_DECLARE_BOUNDS)

/* Weak, so that all of an image's files share one record. */
extern struct objc_apple_image __objc_this_apple_image;
__attribute__((__weak__, __visibility__("hidden")))
struct objc_apple_image __objc_this_apple_image = {0, OBJC_RS_EACH_SECTION(OBJC_RS_BOUNDS)};

#undef OBJC_RS_EACH_SECTION
#undef OBJC_RS_BOUNDS
#undef OBJC_RS_DECLARE_BOUNDS

/* 101 is the earliest priority open to programs: selectors must be ready before any user code. */
__attribute__((__constructor__(101))) static void __objc_register_this_apple_image(void)
{
    if (__objc_load_apple)
        __objc_load_apple(&__objc_this_apple_image);
}

#ifdef __NEXT_RUNTIME__
/*
 * Nothing refers to a file's lists, so lld's --gc-sections would delete them. Refer to each from a
 * retained section, with a relocation that writes nothing.
 */
#  define OBJC_RS_KEEP(section)                                                                    \
      __asm__(".pushsection " #section ",\"aw\",%progbits\n"                                       \
              ".p2align 3\n"                                                                       \
              "1:\n"                                                                               \
              ".popsection\n"                                                                      \
              ".pushsection .rodata.objc_keep,\"aR\",%progbits\n"                                  \
              ".reloc ., BFD_RELOC_NONE, 1b\n"                                                     \
              ".byte 0\n"                                                                          \
              ".popsection");
OBJC_RS_KEEP(objc_classlist)
OBJC_RS_KEEP(objc_catlist)
OBJC_RS_KEEP(objc_protolist)
#  undef OBJC_RS_KEEP
#endif

#ifdef __cplusplus
}
#endif

#endif
