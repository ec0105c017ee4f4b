/* Throwing exceptions, and the handlers that shape how they are caught. */
#ifndef OBJC_RS_EXCEPTION_H
#define OBJC_RS_EXCEPTION_H

#include "runtime-functions.h"

OBJC_RS_BEGIN_DECLS

/** `@throw exception`. */
OBJC_NORETURN void objc_exception_throw(id exception);
/** Throws again the exception that this thread's innermost @catch is handling. */
OBJC_NORETURN void objc_exception_rethrow(void);
/** Enters a @catch, given the unwinder's exception, and returns the thrown object. */
id objc_begin_catch(void *unwind_exception);
/** Leaves the innermost @catch. */
void objc_end_catch(void);
/** Ends the program because an exception reached code that must not throw. */
OBJC_NORETURN void objc_terminate(void);

/** Sees an exception that nothing catches. The process aborts if it returns. */
typedef void (*objc_uncaught_exception_handler)(id exception);
/** Sets that handler and returns the previous one. */
objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);

/** Decides whether a @catch clause for `catch_class` takes `exception`; nonzero if so. */
typedef int (*objc_exception_matcher)(Class catch_class, id exception);
/** Sets that matcher and returns the previous one. The default accepts subclasses. */
objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher matcher);

/** Sees each object that is about to be thrown, and returns the one to throw. */
typedef id (*objc_exception_preprocessor)(id exception);
/** Sets that preprocessor and returns the previous one. The default changes nothing. */
objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor);

OBJC_RS_END_DECLS

#endif
