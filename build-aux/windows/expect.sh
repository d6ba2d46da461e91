# shellcheck shell=bash
# Sourced by try and try-zip, which set `setup`, `reports` and `runner`. Each command leaves its JSON and its debug log.
# shellcheck disable=SC2154
# Git Bash would take /S for a path.
export MSYS2_ARG_CONV_EXCL='*'
mkdir -p "$reports"

windows() {
  "${runner[@]}" "$@" </dev/null
}

# holds NAME CONDITION: the condition is jq's, and must be true of that report. An empty file fails too.
holds() {
  [[ $(jq "$2" <"$reports/$1.json") == true* ]] && return
  cat "$reports/$1.json" "$reports/$1.log"
  echo "$1: this does not hold: $2"
  return 1
}

# expect CODES NAME CONDITION ARGUMENT...
expect() {
  local status=0
  windows "$setup" "${@:4}" --json --verbose >"$reports/$2.json" 2>"$reports/$2.log" || status=$?
  echo "$2: exit $status"
  holds "$2" "($3) and ($status | tostring | test(\"^[$1]$\"))"
}

# try_program PATH SCRATCH: one that starts a kernel. SCRATCH is a folder that can be written.
try_program() {
  local name=${1##*\\}
  expect 0 "app-$name" '.facts.app.user_count > 0' check --app "$1"
  windows "$setup" run --device cpu -- "$1"
  windows "$setup" watch --verbose -o "$2\\watch-$name.json" -- "$1" 2>"$reports/watch-$name.log" || true
  windows cmd /c type "$2\\watch-$name.json" >"$reports/watch-$name.json"
  holds "watch-$name" '.facts.watch | .status == 0 and .kernel_devices != [] and .unseen == []'
}

dump_registry() {
  local key
  for key in 'HKLM\SOFTWARE\Khronos' 'HKLM\SOFTWARE\WOW6432Node\Khronos' 'HKCU\Environment' \
    'HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Environment'; do
    windows reg query "$key" /s 2>&1 || true
  done >"$reports/registry-$1.txt"
  grep -qi path "$reports/registry-$1.txt"
}
