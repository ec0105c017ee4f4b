/*
 * Chooses a dialect. Every function of libobjc2's, GCC's and Apple's runtimes is declared in
 * all three; the dialect settles the few types, macros and behaviours on which they disagree.
 *
 *   Dialect   Default for                               Announces itself with
 *   Apple     -fobjc-runtime=macosx, ios, watchos       OBJC_EXPORT
 *   GCC       gcc and g++; clang -fobjc-runtime=gcc     __GNU_LIBOBJC__, __GNUSTEP_RUNTIME__
 *   GNUstep   all else, also C and C++ under clang      __GNUSTEP_RUNTIME__
 *
 * To override the default, pass for example -DOBJC_DIALECT=OBJC_DIALECT_APPLE.
 */
#ifndef OBJC_RS_CONFIG_H
#define OBJC_RS_CONFIG_H

/** Identifies these headers as libobjc-rs's. */
#define __LIBOBJC_RS__ 1

#define OBJC_DIALECT_GNUSTEP 1
#define OBJC_DIALECT_GCC 2
#define OBJC_DIALECT_APPLE 3

#ifndef OBJC_DIALECT
#  if defined(__NEXT_RUNTIME__)
#    define OBJC_DIALECT OBJC_DIALECT_APPLE
#  elif defined(__OBJC_GNUSTEP_RUNTIME_ABI__) || defined(__OBJFW_RUNTIME_ABI__)
#    define OBJC_DIALECT OBJC_DIALECT_GNUSTEP
#  elif defined(__OBJC__) || !defined(__clang__)
#    define OBJC_DIALECT OBJC_DIALECT_GCC
#  else
#    define OBJC_DIALECT OBJC_DIALECT_GNUSTEP
#  endif
#endif

/* This ELF note tells the runtime which behaviour the image's classes were written for. */
#if defined(__OBJC__) && OBJC_DIALECT != OBJC_DIALECT_GNUSTEP
__asm__(".pushsection .note.objc_dialect,\"a\",%note\n"
        ".p2align 2\n"
        ".4byte 11, 4\n"
        ".ascii \"objc\", \"libobjc-rs\\0\\0\"\n"
#  if OBJC_DIALECT == OBJC_DIALECT_GCC
        ".4byte 2\n"
#  else
        ".4byte 3\n"
#  endif
        ".popsection");
#endif

#endif
