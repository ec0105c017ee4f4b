# What either debugger must say of parts/pantry.m, on each kind of Foundation.
# shellcheck shell=bash

# Usage: check_foundation debian|gnustep-2
check_foundation() {
  source=${parts:?}/pantry.m
  if [[ $1 == debian ]]; then
    [[ -e /usr/include/GNUstep/Foundation/Foundation.h ]] || { echo 'libgnustep-base-dev is not installed'; exit 77; }
    build gnustep-1.9 libobjc-foundation -fobjc-arc
  else
    [[ $FOUNDATION ]] || { echo "FOUNDATION is not set; see \`make foundation\`"; exit 77; }
    build gnustep-2.2 libobjc -fobjc-arc -DGNUSTEP -isystem "$FOUNDATION/include" -isystem "$FOUNDATION/include/GNUstep" \
      "-Wl,-rpath,$FOUNDATION/lib" "$FOUNDATION/lib/libgnustep-base.so"
  fi
  start
  ask_value '*shelf' '= (GSKVO)?Shelf\b' '_height = 5\b'
  ask_value '*jars' '= GS\w*Array\b' '_count = 3\b'
  ask_value label ' @"a long constant"$'
  ask_value number ' (tagged NSSmallInt, payload 0x2a|NSIntNumber)$'
  ask_value weak " weak ${address:?} GS\\w*Array$"
  ask_value block '\^__main_block_invoke' "shelf = $address (GSKVO)?Shelf"
  ask 'po jars' '^\(jam, "a long constant", 42\)$'
  ask 'po [weak objectAtIndex:2]' '^42$'
  ask 'po [NSString stringWithFormat:@"%@ %d %g", jars[0], shelf->_height, 1.5]' '^jam 5 1.5$'
  ask 'po [NSDictionary dictionaryWithObject:weak forKey:label][label][2]' '^42$'
  ask 'po jars.count' '^3$'
  ask 'po [[label uppercaseString] stringByAppendingString:@"!"]' '^A LONG CONSTANT!$'
  ask 'po [jars objectAtIndex:7]' 'threw an exception of class NSException'
  ask objc-pool "(?s)$address GSMutableSet\\n.*$address NSScanner\\n"
  # The Foundation sends many thousands of messages on this line. Only Debian's has no source.
  break_at send
  if [[ $1 == debian ]]; then ask step "$(stop_at send)"; else ask continue "$(stop_at send)"; fi
  ask step "$(stop_at touch)"
  break_at dealloc
  ask continue "$(stop_at dealloc)"
  [[ $1 != debian ]] || ask step '\bmain\b'
  break_at 'other thread'
  ask continue "$(stop_at 'other thread')"
  ask objc-pool "^1 autoreleased object\\n  $address NSMutableData\\w*$"
  finish
  converse ./program
}
