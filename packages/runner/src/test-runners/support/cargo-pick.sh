# Cargo starts each test program through this. It runs the tests that are in a module, and whose
# name has a text once their crate's name is put before it.
module=$1 text=$2 program=$3
shift 3

# Rustdoc has filtered its own tests, and each of them is a program.
case $program in */rust_out) exec "$program" "$@" ;; esac

crate=${program##*/}
crate=${crate%-*}
for word; do
  shift
  [ "$word" = "$text" ] || set -- "$@" "$word"
done

listed=$("$program" --list --format terse) || exit
names=$(printf '%s\n' "$listed" | while read -r name _; do
  name=${name%:}
  case $name in "$module"*) case $crate::$name in *"$text"*) echo "$name" ;; esac ;; esac
done)

# With no name at all, every test would run.
set -f
exec "$program" "$@" --exact ${names:-::}
