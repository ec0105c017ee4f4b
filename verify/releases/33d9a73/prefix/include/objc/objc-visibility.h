/* Linkage of the runtime's declarations. */
#ifndef OBJC_RS_VISIBILITY_H
#define OBJC_RS_VISIBILITY_H

#ifndef OBJC_PUBLIC
#  define OBJC_PUBLIC
#endif

#if defined(__cplusplus) && defined(__OBJC__) && !defined(__clang__)
/* g++ declares a few entry points itself, with types that differ from every runtime's. */
#  define OBJC_RS_BEGIN_C                                                                          \
      _Pragma("GCC diagnostic push")                                                               \
      _Pragma("GCC diagnostic ignored \"-Wbuiltin-declaration-mismatch\"") extern "C" {
#  define OBJC_RS_END_C } _Pragma("GCC diagnostic pop")
#elif defined(__cplusplus)
#  define OBJC_RS_BEGIN_C extern "C" {
#  define OBJC_RS_END_C }
#else
#  define OBJC_RS_BEGIN_C
#  define OBJC_RS_END_C
#endif

/* Default visibility keeps the imports linkable under `#pragma GCC visibility push(hidden)`. */
#define OBJC_RS_BEGIN_DECLS _Pragma("GCC visibility push(default)") OBJC_RS_BEGIN_C
#define OBJC_RS_END_DECLS OBJC_RS_END_C _Pragma("GCC visibility pop")

#endif
