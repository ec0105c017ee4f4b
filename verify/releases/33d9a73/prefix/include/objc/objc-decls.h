/* The linkage macros of GCC's runtime. */
#ifndef OBJC_RS_DECLS_H
#define OBJC_RS_DECLS_H

#define objc_EXPORT extern
#define objc_DECLARE

#endif
