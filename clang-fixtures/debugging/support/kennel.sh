# What either debugger must say of parts/kennel.m.
# shellcheck shell=bash
# shellcheck source=clang-fixtures/debugging/support/converse.sh
source "$ROOT/clang-fixtures/debugging/support/converse.sh"
# shellcheck source=clang-fixtures/debugging/support/pantry.sh
source "$ROOT/clang-fixtures/debugging/support/pantry.sh"
# shellcheck source=clang-fixtures/debugging/support/relay.sh
source "$ROOT/clang-fixtures/debugging/support/relay.sh"
source=$parts/kennel.m
has_blocks=true

# Usage: ask_value VARIABLE PATTERN ...
ask_value() { if [[ $debugger == gdb ]]; then ask "print $1" "${@:2}"; else ask "frame variable $1" "${@:2}"; fi; }

# None of these calls into the program.
ask_of_memory() {
  local ivars=('_age = 3\b' '_name = \S+ @"Rex"' '_weight = 7.5' '_isGood = 1' '_mood = -2' 'x = 1, y = 2, z = 3'
    '_isWet = (true|1)' '_walks = .*\b9\b' '_trick = .*@selector\(speak\)' '_kind = \S+ class Dog' "_friend = .*weak $address Animal")
  ask_value '*dog' '= Dog\b' "${ivars[@]}"
  ask_value '*animal' '= Dog\b' "${ivars[@]}"
  ask_gdb 'print *anything' '= Dog\b' "${ivars[@]}"
  ask_lldb 'frame variable --ptr-depth 1 anything weak' "${ivars[@]}" '(?s)_age = 3.*_age = 3'
  ask_lldb 'frame variable anything->_age' '= 3$'
  # shellcheck disable=SC2016
  ask_gdb 'print $ivar(weak, "_age")' '= 3$'
  ask_value animal "= $address Dog$"
  ask_value kind ' class Dog$'
  ask_value trick ' @selector\(weightTimes:plus:\)$'
  ask_value tiny ' @"Rex"$'
  ask_value constant ' @"Rex the \\"second\\""$'
  ask_value wide ' @"Žofka"$'
  ask_value weak " weak $address Dog$"
  ask_value cleared ' weak nil$'
  ask_value nothing ' (nil|NULL)$'
  ask_value freed ' <freed Animal>$'
  ask_value wild '1230 <not an object>$'
  ask_value text ' <not an object>$'
  ask_value wild_selector ' <not a selector>$'
  if $has_blocks; then
    ask_value block '\^__main_block_invoke at kennel.m:\d+' "cat = $address Animal" 'shared = 41' 'count = [12]'
  fi
  ask 'po dog->_age' '^3$'
  ask 'po dog->_age * 10 + dog->_bed.y' '^32$'
  ask 'po dog->_friend->_age' '^12$'
  ask 'po freed' '<freed Animal>$'
  ask 'po nothing' '^nil$'
  ask objc-pool "^[23] autoreleased objects\\n  $address Animal\\n  $address Leash$"
  ask 'objc-class Dog' '^Dog : Animal : NSObject$' '^protocols:\n  Pet$' '^  double _weight, at offset 24$' \
    '^  - \(double\)weightTimes:\(float\) plus:\(int\) runs ' '^  - \(int\)fetch runs fetch at kennel.m:'
  ask 'objc-class Animal' '^  \+ \(int\)legs runs '
  ! $has_blocks || ask 'objc-class Animal' '^properties:\n  age, with attributes Ti,R'
  ask 'objc-class Made "at" run time' '^Made "at" run time : Dog : '
  ask 'objc-class Cat' 'there is no class named Cat'
}

ask_of_messages() {
  # The breakpoint must not stop a message from the debugger.
  ask 'objc-break -[Dog description]'
  ask 'po weak' '^a good dog$'
  ask 'po cat' "^<Animal: $address>$"
  ask 'po [dog weightTimes:2 plus:[Dog legs]]' '^19$'
  ask 'po [dog.description isEqualToString:@"a good dog"]' '^1$'
  ask 'po [dog respondsToSelector:@selector(nap)]' '^1$'
  ask 'po [dog bed]' 'x = 1, y = 2, z = 3'
  ask 'po [dog bark]' 'there is no method -\[Dog bark\]'
  ask 'po [freed speak]' 'cannot send speak to \S+ <freed Animal>'
  ask 'po [dog fail]' 'exception of class Dog'
  ask_gdb 'print [dog speak]' 'use po' "Can't find selector"
  if $has_blocks; then
    ask_lldb 'print (int)[dog speak]' '\b11$'
    ask_lldb 'print (int)[dog bark]' 'unrecognized selector' 'returned to the state before'
  fi
  ask objc-pool '^2 autoreleased objects'
}

# Usage: ask_step FROM TO [PATTERN ...]
ask_step() {
  break_at "$1"
  ask continue "$(stop_at "$1")"
  ask "$step" "$(stop_at "$2")" "${@:3}"
}

# Usage: ask_of_steps COMMAND
ask_of_steps() {
  step=$1
  ask_step uncached 'Dog speak' "self=($address )?Dog, _cmd=@selector\\(speak\\)" '!Breakpoint'
  ask "$step" "$(stop_at 'Animal speak')"
  ask_step cached 'Dog speak'
  ask "$step" "$(stop_at 'Animal speak')"
  ask_step 'class method' legs
  ask_step structure bed
  ask_step nil 'no source'
  ask "$step" "$(stop_at swizzled)"
  ask "$step" "$(stop_at nap)"
  ask_step added fetch
  ask_step forwarded bed
  ! $has_blocks || ask_step 'block method' block
  ask_step allocation init
  # Under some ABIs this returns through the runtime.
  ask "$step" send_messages '!\.rs:\d+\n\d+\t'
}

start() {
  break_at ready
  ask run "$(stop_at ready)"
}

finish() { ask continue 'finished with a sum' 'exited (normally|with status = 0 )'; }

# Usage: check_abi STEP_COMMAND ABI [FLAG ...]
check_abi() {
  [[ $2 != gcc-itself ]] || has_blocks=false
  build "$2" libobjc-nsobject "${@:3}"
  start
  ask_of_memory
  ask_of_messages
  ask_of_steps "$1"
  finish
  converse ./program

  ask_gdb 'frame function main'
  ask_lldb 'script lldb.thread.SetSelectedFrame(next(it.idx for it in lldb.thread if it.name == "main"))'
  ask_of_memory
  ask 'po dog' "^$address Dog$"
  ask 'po [dog speak]' 'a core dump cannot'
  converse_about_core ./program abort
}

# Usage: check_steps ABI PACKAGE [OBJC_RUN_OPTION ...]
check_steps() {
  build "$1" "$2"
  start
  ask_of_steps step
  finish
  converse "${@:3}" ./program
}

# Objective-C inside C, which gdb by itself would read or write in the wrong place.
check_expressions() {
  build gnustep-2.2 libobjc-nsobject -fobjc-arc
  start
  # The first expression of a run is the one that finds the runtime.
  ask_gdb 'print [dog speak]' 'use po'
  ask_gdb 'call (void)[dog fail]' 'use po'
  ask_lldb 'call (int)[dog speak]' '= 11$'
  ask 'call ((int (*)(void *, SEL))objc_msgSend)(cat, trick)' 'unrecognized selector' 'restored the context|returned to'
  ask 'po dog->_walks[1] += 2' '^11$'
  ask 'po dog->_age = 4' '^4$'
  ask 'po dog.age' '^4$'
  ask 'po dog->_collar.tag' '^77$'
  ask 'po dog.meals = dog->_age - 2'
  ask 'po -dog.meals' '^-2$'
  ask 'po ((Dog *)anything)->_mood' '^-2$'
  ask 'po (long)[(id)weak weightTimes:count ? 2 : 3 plus:dog->_age] + 1' '^20$'
  ask 'po [dog bed].z' '^3$'
  ask 'po count ? dog->_name : nil' '^Rex$'
  ask 'po 0 && [dog speak]' 'sends no message after'
  ask 'po (id)0x1230' '^0x1230 <not an object>$'
  ask 'po nothing->_age' 'nil has no ivar named _age'
  ask 'po [dog speak' 'lacks a \]'
  ask 'po [dog eat:]' 'an argument of eat: is missing'
  finish
  converse ./program
}

check_breakpoints() {
  build gnustep-2.2 libobjc-nsobject
  ask 'objc-break -[Dog speak]' 'libobjc-rs is not loaded'
  start
  ask "objc-break '+[Dog legs]'" 'runs \+\[Animal legs\] at kennel.m'
  ask 'objc-break -[Made "at" run time sleep]' 'runs -\[Dog nap\] at kennel.m'
  ask 'objc-break -[Dog wag]' 'runs __main_block_invoke'
  ask 'objc-break -[Dog bark]' 'there is no method -\[Dog bark\]'
  ask 'objc-break speak' 'needs a method, such as'
  # A breakpoint whose condition is false does not disturb a step, and leaves none behind.
  break_at 'class method'
  ask continue "$(stop_at 'class method')"
  ask_gdb 'break objc_msgSend if 0'
  ask_lldb 'breakpoint set --name objc_messenger_miss --condition 0'
  ask step "$(stop_at legs)"
  ask_gdb 'maint info breakpoints' '!<objc_msg_lookup'
  ask_lldb 'breakpoint list --brief' '!tid'
  ask continue "$(stop_at nap)"
  ask "$([[ $debugger == gdb ]] && echo 'print _cmd' || echo 'frame variable _cmd')" '@selector\(sleep\)'
  ask 'po _age' '^3$'
  ask continue "$(stop_at block)"
  finish
  converse ./program
}

check_reports() {
  reads_runtime_source=true
  build gnustep-2.2 libobjc-nsobject
  ask run '-\[Animal speak\] reached the Animal' '!SIGABRT'
  ask bt "main.* at .*kennel.m:$(line_of zombie)" '\.rs:\d+'
  ask_value freed ' <freed \w+>$'
  # This is in a frame of Rust.
  ask 'f 2'
  ask 'po [Dog legs]' '^4$'
  ask continue SIGABRT
  converse --zombies ./program zombie

  reads_runtime_source=false
  ask run 'with no pool' '!^finished'
  ask bt "main.* at .*kennel.m:$(line_of mistake)"
  finish
  converse --check ./program mistake
}

# With no debug information at all, every type comes from an encoding.
check_without_types() {
  build macosx-10.15 libobjc-nsobject -fobjc-arc
  objcopy --strip-debug program
  ask 'b send_messages'
  ask run
  ask 'objc-break -[Dog nap]' 'runs -\[Dog nap\]$'
  ask continue 'Dog nap'
  # shellcheck disable=SC2016
  local self='$rdi'
  [[ $ARCH == x86_64 ]] || self=\$x0
  ask "po $self" '^a good dog$'
  ask "po [$self self]->_age" '^3$'
  ask "po [$self self]->_weight" '^7.5$'
  ask "po [$self self]->_isGood" '^1$'
  ask "po [$self self]->_name" '^Rex$'
  ask "po [$self self]->_walks" '\b9\b'
  converse ./program
}

# shellcheck disable=SC2016
check_launching() {
  local argument='two "words" $HOME `id` *'
  ask run '^\[two "words" \$HOME `id` \*\] trace=-\[A "b" \*\]'
  converse --trace '-[A "b" *]' sh -c 'echo "[$1] $OBJC_DIAGNOSTICS"' sh "$argument"
  [[ $("$PREFIX/bin/objc-run" --debugger dbx true 2>&1 || true) == *"takes gdb or lldb, not 'dbx'" ]]
  [[ $("$PREFIX/bin/objc-run" --debugger "$debugger" ./absent 2>&1 || true) == *'there is no such program' ]]
}

check_case() {
  case $1 in
    gnustep-2-arc) check_abi step gnustep-2.2 -fobjc-arc ;;
    gnustep-2-manual) check_abi objc-step gnustep-2.2 ;;
    apple-arc) check_abi objc-step macosx-10.15 -fobjc-arc ;;
    apple-manual) check_abi step macosx-10.15 ;;
    gcc-abi) check_abi step gcc ;;
    gcc-itself) check_abi objc-step gcc-itself ;;
    static-slot-lookups) check_steps gnustep-1.5 libobjc-nsobject-static ;;
    inline) reads_runtime_source=true; check_steps macosx-10.15 'libobjc-inline libobjc-nsobject' ;;
    traced) check_steps objfw libobjc-nsobject --trace '-[Dog *]' ;;
    tail-calls) check_tail_calls ;;
    expressions) check_expressions ;;
    breakpoints) check_breakpoints ;;
    attaching) check_attaching ;;
    launching) check_launching ;;
    reports) check_reports ;;
    without-types) check_without_types ;;
    debian-foundation) check_foundation debian ;;
    gnustep-2-foundation) check_foundation gnustep-2 ;;
    *) echo "there is no case named $1" >&2; exit 1 ;;
  esac
}
