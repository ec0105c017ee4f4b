/* Lets a program, such as a test, turn diagnostics on and ask what they found.
 * Made by cbindgen: edit src/api/diagnostics.rs and run `make diagnostics-header`. */
#ifndef OBJC_RS_DIAGNOSTICS_H
#define OBJC_RS_DIAGNOSTICS_H

#include "Availability.h"

OBJC_RS_BEGIN_DECLS

/**
 * Turns on the switches in `switches`, which is written as `OBJC_DIAGNOSTICS` is. They add to those
 * already on, and see only what happens afterwards, so call this before starting threads.
 * Returns 0, or prints the cause and returns `EINVAL`.
 *
 * # Safety
 * `switches` is null or a C string.
 */
int objc_diagnostics_enable(const char *switches);

/**
 * How many retain cycles there are now, or -1 if `leaks` is off. Prints nothing.
 */
long objc_diagnostics_count_cycles(void);

/**
 * How many instances of exactly the class named are alive, or -1 if `leaks` is off. A null name
 * counts every object, heap block and `__block` variable.
 *
 * # Safety
 * `class_name` is null or a C string.
 */
long objc_diagnostics_count_live(const char *class_name);

/**
 * How many mistakes `check` has reported, or -1 if it is off.
 */
long objc_diagnostics_count_findings(void);

/**
 * Writes now the reports that are otherwise written only at exit. Returns the number of cycles
 * and findings, and with `fail-on-leaks` of lost objects too.
 */
long objc_diagnostics_report(void);

OBJC_RS_END_DECLS

#endif
