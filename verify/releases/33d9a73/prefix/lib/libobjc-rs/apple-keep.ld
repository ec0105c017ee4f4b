/* Stops lld's --gc-sections from deleting the lists of Apple's ABI, to which no code refers. */
SECTIONS {
    objc_classlist : { KEEP(*(objc_classlist)) }
    objc_catlist : { KEEP(*(objc_catlist)) }
    objc_protolist : { KEEP(*(objc_protolist)) }
} INSERT AFTER .data;
