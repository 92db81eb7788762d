#!/bin/sh
# Runs the module's tests. The MPI tests need no tag: they build their own programs for
# each MPI and start them under its mpirun, or skip if it is missing. The test
# cache cannot see what those programs depend on, hence -count=1. Vetting is
# left to make lint.
set -eu

# The longest goes first, or it would end up running alone.
packages='./sortkernels ./...'

# Only -v names skipped tests, so ask for it and drop the lines about passing.
test_naming_skips() {
	log=$(mktemp)
	trap 'rm -f "$log"' EXIT
	echo "go test -vet=off -count=1 $packages"
	status=0
	go test -vet=off -count=1 -v $packages >"$log" || status=$?
	grep -vE '^ *(=== |--- PASS|PASS$|--- SKIP)' "$log" || true
	echo "These tests were SKIPPED:"
	sed -n 's/^ *--- SKIP: \([^ ]*\).*/    \1/p' "$log"
	return $status
}

if [ -z "$(sh scripts/mpi.sh missing)" ]; then
	echo "go test -vet=off -count=1 $packages"
	go test -vet=off -count=1 $packages
else
	test_naming_skips
fi
