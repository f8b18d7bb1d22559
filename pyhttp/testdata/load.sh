#!/bin/sh
# load.sh SUBPY [SECONDS]: loads "subpy serve" on loopback with wrk, amid exceptions, time-outs and a reload.
# It fails if any other request is lost, or if memory in the last third peaks a quarter above the first two.
set -eu
subpy=$(realpath "$1") seconds=${2:-60} out=$(mktemp -d)
cd "$(dirname "$0")"
PYTHONDONTWRITEBYTECODE=1 "$subpy" serve load:app --addr 127.0.0.1:0 --workers 4 --timeout 2s 2>"$out/log" &
server=$!
trap 'kill $server; wait; rm -r "$out"' EXIT
until url=$(grep -o 'http://127.0.0.1:[0-9]*' "$out/log"); do
	kill -0 $server 2>/dev/null || { cat "$out/log"; exit 1; }
	sleep 0.1
done

wrk -t1 -c32 -d"${seconds}s" --timeout 10s --latency "$url/" >"$out/wrk" &
load=$! tick=0
while sleep 1 && kill -0 $load 2>/dev/null; do
	tick=$((tick + 1))
	[ "$(curl -s --noproxy '*' -o /dev/null -w '%{http_code}' "$url/fail")" = 500 ]
	if [ $((tick % 10)) = 5 ]; then curl -s --noproxy '*' -o /dev/null "$url/spin" & fi
	if [ $tick = $((seconds / 3)) ]; then kill -HUP $server; fi
	ps -o rss= -p $server >>"$out/rss"
done

cat "$out/wrk"
for event in 'request failed' 'request timed out' 'pool reloaded'; do
	echo "$event: $(grep -c "$event" "$out/log")"
done
awk 'NR == 1 { printf "Resident MiB, every 5 s:" } NR % 5 == 0 { printf " %d", $1 / 1024 } { rss[NR] = $1 }
	END { print ""; for (i in rss) { late = i + 0 > NR * 2 / 3; if (rss[i] > peak[late]) peak[late] = rss[i] }
	exit peak[1] > peak[0] * 1.25 }' "$out/rss"
grep -q 'pool reloaded' "$out/log"
grep -q 'Requests/sec' "$out/wrk"
if grep -qE 'Non-2xx|Socket errors' "$out/wrk"; then exit 1; fi
echo "No request was lost."
