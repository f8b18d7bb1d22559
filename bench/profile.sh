#!/bin/sh
# profile.sh SUBPY OUTPUT PROGRAM...: merges the CPU profiles of some runs into one for profile-guided optimisation.
set -eu
subpy=$1 output=$2 profiles=$(mktemp -d)
shift 2
trap 'rm -r "$profiles"' EXIT
for program; do
	SUBPY_CPUPROFILE="$profiles/$(basename "$program")" "$subpy" "$program" >/dev/null
done
go tool pprof -proto -output "$output" "$profiles"/*
