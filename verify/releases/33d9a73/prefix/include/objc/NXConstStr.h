/* The default class of string literals under GCC's ABI. */
#ifndef OBJC_RS_NXCONSTSTR_H
#define OBJC_RS_NXCONSTSTR_H

#include "Object.h"

#ifdef __OBJC__
@interface NXConstantString : Object {
    char *c_string;
    unsigned int len;
}
/** The literal's bytes, ended by a zero. */
- (const char *)cString;
/** The number of bytes before that zero. */
- (unsigned int)length;
@end
#endif

#endif
