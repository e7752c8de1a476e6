# Plays as `priority` does, except at turn 30 of game 1, where it misbehaves as $1 says.
order="down left right up"
# The second process of a fickle bot plays otherwise.
[ "$1" = fickle ] && [ -e asked ] && order="up right left down"
while read -r line; do
  case $line in *'"game":1,"turn":30,'*)
    case $1 in
      unreadable) printf 'sideways\033[2J\n' ;;
      twice) printf 'down\ndown\n' ;;
      crash) echo "out of ideas" >&2; exit 3 ;;
      silent) sleep 600 ;;
      late) sleep 2; echo up ;;
      endless) yes | tr -d '\n' ;;
      flood) yes "a line of the flood" | head -c 40000000 >&2 ;;
      # These two have an end, so that a limit that fails does not take the machine with it.
      hog) ulimit -S -d "$(ulimit -H -d)"; { head -c 2000000000 /dev/zero; sleep 600; } | tail ;;
      forks) for _ in $(seq 1500); do sleep 600 & done; wait ;;
      crowd) for _ in $(seq 200); do sleep 600 & done; until [ "$(nice)" = 19 ]; do sleep 0.1; done ;;
      children) sleep 600 & echo $! $$ > pids.new; mv pids.new pids; wait ;;
      daemon) setsid sleep 600 & echo $! > pids; sleep 1; exit 1 ;;
    esac
    case $1 in flood | crowd | well | fickle | crlf | letters | values) ;; *) continue ;; esac ;;
  esac
  case $1 in illegal) echo down; continue ;; fickle) : > asked ;; esac
  for move in $order; do
    case $line in *"\"$move\""*) break ;; esac
  done
  case $1 in
    crlf) printf '%s\r\n' "$move" ;;
    letters) printf ' %.1s\r' "$move" | tr dlru DLRU ;;
    values) echo "{\"move\":\"$move\",\"values\":{\"$move\":1.5}}" ;;
    *) echo "$move" ;;
  esac
done
