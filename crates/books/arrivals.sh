#!/bin/sh
# Writes the boards with which play arrives at each book: arrivals.sh SEED FOLDER
# `starts` has those of seed 1. They are kept, since they change whenever these agents do.
set -eu
books=$(dirname "$0")/src
seed=$1 folder=$2

# The boards on which games have just made their next 512.
arrivals() {
  arena2048 positions "$@" --seed "$seed" --stop-at 512 --before-end 0 | grep -w 512
}

# A five-tile stage begins when a search that keeps a corner has made the fifth tile.
arrivals expectimax:depth=3 --games 3000 --start "16384 8192 4096 2/2048 4 0 0/0 0 0 0/0 0 0 2" |
  grep -E '^16384 8192 4096 [0-9]+/(2048 512|512 2048) ' > "$folder/five.txt"

# With a 1024 for its 512, such a board starts the stage before the gate.
sed 's/512/1024/' "$folder/five.txt" > "$folder/before.txt"
arrivals "book:boards=$books/five.book" --games 1000 --starts "$folder/before.txt" > "$folder/gate.txt"

# With its large tiles doubled, a board of the gate starts the stage before the last one.
sed 's/16384/32768/; s/8192/16384/; s/4096/8192/; s/2048/4096/; s/1024/2048/; s/512/1024/' "$folder/gate.txt" > "$folder/before.txt"
arrivals "book:boards=$books/gate.book" --games 1000 --starts "$folder/before.txt" > "$folder/last-gate.txt"
# The last gate is passed three times as often if its 512 lies at the end of the block's first row or column. A
# player who aims for that arrives with boards like these.
sed -E 's|^(32768 16384 8192) [0-9]+|\1 512|' "$folder/before.txt" >> "$folder/last-gate.txt"
sed -E 's|^([^/]*/[^/]*/)[0-9]+|\1512|' "$folder/before.txt" >> "$folder/last-gate.txt"
rm "$folder/before.txt"

arrivals champion:level=2 --games 500 --start "32768 16384 8192 4096/2 4 1024 2048/0 0 0 0/0 0 0 2" > "$folder/last-snake-gate.txt"
