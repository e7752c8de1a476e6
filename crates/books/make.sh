#!/bin/sh
# Makes the built-in books again, byte for byte. It first builds any table that the cache lacks: 8.2 GiB in all.
set -eu
cd "$(dirname "$0")"
starts=$(mktemp)
trap 'rm "$starts"' EXIT

make_book() {
  name=$1
  shift
  # A player who looks past its goal arrives with less left over. So each board also counts with 4s for its 8s to 32s.
  perl -pe 'print; s/\b(8|16|32)\b/4/g' "starts/$name.txt" > "$starts"
  arena2048 book make "$@" --starts "$starts" --out "src/$name.book"
}

make_book five --formation five --goal 512 --place block --size 3900kB
make_book gate --formation loose-block --goal 512 --size 4600kB
make_book last-gate --formation block --goal 1024 --size 1100kB
make_book last-snake-gate --formation XXXX/.XXX/..../.... --goal 512 --place ..../X.../.X../.... --size 300kB
