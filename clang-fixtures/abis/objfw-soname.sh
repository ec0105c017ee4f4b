#!/bin/bash
# A program that was linked with libobjfwrt.so.1 runs on this runtime by each way in.
# test-needs: native
set -euo pipefail
read -ra clang <<<"${CLANG:?} -fobjc-runtime=objfw"

# Like the real one, this has a class Protocol. It is never to serve a call.
cat >runtime.m <<'END'
void __objc_exec_class(void *module) { __builtin_trap(); }
void *objc_msg_lookup(void *receiver, void *selector) { __builtin_trap(); }
__attribute__((objc_root_class)) @interface Protocol @end
@implementation Protocol @end
END
cat >program.m <<'END'
__attribute__((objc_root_class)) @interface Root @end
@implementation Root
+ (int)status { return 0; }
@end
int main(void) { return [Root status]; }
END
"${clang[@]}" -shared -fPIC -Wl,-soname,libobjfwrt.so.1 runtime.m -o libobjfwrt.so.1
"${clang[@]}" program.m libobjfwrt.so.1 -o program

LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/objfw ./program
"$PREFIX/bin/objc-run" ./program
LD_LIBRARY_PATH=$PWD LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6 ./program
