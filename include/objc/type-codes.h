/* The characters of type encodings. <objc/encoding.h> has the functions that read them. */
#ifndef OBJC_RS_TYPE_CODES_H
#define OBJC_RS_TYPE_CODES_H

#define _C_ID '@'          /**< an object */
#define _C_CLASS '#'       /**< a class */
#define _C_SEL ':'         /**< a selector */
#define _C_BOOL 'B'        /**< _Bool or bool */
#define _C_CHR 'c'         /**< char */
#define _C_UCHR 'C'        /**< unsigned char */
#define _C_SHT 's'         /**< short */
#define _C_USHT 'S'        /**< unsigned short */
#define _C_INT 'i'         /**< int */
#define _C_UINT 'I'        /**< unsigned int */
#define _C_LNG 'l'         /**< long */
#define _C_ULNG 'L'        /**< unsigned long */
#define _C_LNG_LNG 'q'     /**< long long, or a 64-bit long */
#define _C_ULNG_LNG 'Q'    /**< the same, unsigned */
#define _C_INT128 't'      /**< __int128 */
#define _C_UINT128 'T'     /**< unsigned __int128 */
#define _C_FLT 'f'         /**< float */
#define _C_DBL 'd'         /**< double */
#define _C_LNG_DBL 'D'     /**< long double */
#define _C_VOID 'v'        /**< void */
#define _C_UNDEF '?'       /**< unknown, such as a function */
#define _C_CHARPTR '*'     /**< a C string */
#define _C_ATOM '%'        /**< a unique C string */
#define _C_PTR '^'         /**< a pointer to the type that follows */
#define _C_BFLD 'b'        /**< a bit-field */
#define _C_COMPLEX 'j'     /**< _Complex of the type that follows */
#define _C_VECTOR '!'      /**< a vector */
#define _C_ARY_B '['       /**< opens an array */
#define _C_ARY_E ']'       /**< closes an array */
#define _C_UNION_B '('     /**< opens a union */
#define _C_UNION_E ')'     /**< closes a union */
#define _C_STRUCT_B '{'    /**< opens a struct */
#define _C_STRUCT_E '}'    /**< closes a struct */

/* Qualifiers, which come before a type. */
#define _C_ATOMIC 'A'      /**< _Atomic */
#define _C_CONST 'r'       /**< const */
#define _C_IN 'n'          /**< in */
#define _C_INOUT 'N'       /**< inout */
#define _C_OUT 'o'         /**< out */
#define _C_BYCOPY 'O'      /**< bycopy */
#define _C_BYREF 'R'       /**< byref */
#define _C_ONEWAY 'V'      /**< oneway */
#define _C_GNUREGISTER '+' /**< before an offset: passed in a register */
#define _C_GCINVISIBLE '|' /**< hidden from a garbage collector */

#endif
