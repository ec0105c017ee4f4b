# What the scripts share that run objc-run. Standard output goes to `out`, and standard error to `err`.
# shellcheck shell=bash
export objc_run=$PREFIX/bin/objc-run
unset OBJC_DIAGNOSTICS

fail() { echo "$*" >&2; cat out err >&2; exit 1; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has: $2"; }
is_empty() { [[ ! -s $1 ]] || fail "$1 is not empty"; }

# Usage: run STATUS COMMAND ...
run() {
  local status=0
  { "${@:2}" >out 2>err; } 2>/dev/null || status=$?
  ((status == $1)) || fail "${*:2} ended with $status, not $1"
}

# Starts a program that answers each line of its input with a line. Its id is then in `server`.
serve() {
  coproc { exec env --default-signal=INT "$@" 2>served; }
  server=$! requests=${COPROC[1]} replies=${COPROC[0]}
  request start
}

request() {
  echo "$1" >&"$requests"
  read -r -t 30 -u "$replies" || fail "no answer to $1: $(<served)"
}

# Usage: stop SIGNAL STATUS
stop() {
  local status=0
  kill "-$1" "$server"
  wait "$server" 2>/dev/null || status=$?
  ((status == $2)) || fail "SIG$1 gave the status $status, not $2"
}
