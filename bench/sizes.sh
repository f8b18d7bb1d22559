#!/bin/sh
# Prints the size of a program that imports only runtime, and what each optional package adds to it. Run it in a checkout.
set -eu
module=$(go list -m) work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

size() {
	{
		echo 'package main'
		for package in runtime "$@"; do echo "import _ \"$module/$package\""; done
		echo 'func main() {}'
	} >"$work/main.go"
	CGO_ENABLED=0 go build -ldflags='-s -w' -o "$work/program" "$work/main.go"
	wc -c <"$work/program"
}

report() { awk -v name="$1" -v bytes="$2" 'BEGIN { printf "%-15s %6.2f MB\n", name, bytes / 1e6 }'; }

base=$(size)
report runtime "$base"
for package in stdlib ext/*/; do
	[ "$package" = ext/internal/ ] && continue
	with=$(size "${package%/}")
	report "${package%/}" $((with - base))
done
