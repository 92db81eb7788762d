#!/bin/sh
# Runs every test. The MPI tests need no tag: they build their own programs for
# each MPI and start them under its mpirun, or skip if it is missing. The test
# cache cannot see what those programs depend on, hence -count=1.
set -eu

run() {
	echo "$*"
	"$@"
}

# Only -v names skipped tests, so ask for it and drop the lines about passing.
test_naming_skips() {
	log=$(mktemp)
	trap 'rm -f "$log"' EXIT
	echo "go test -count=1 ./..."
	status=0
	go test -count=1 -v ./... >"$log" || status=$?
	grep -vE '^ *(=== |--- PASS|PASS$|--- SKIP)' "$log" || true
	echo "These tests were SKIPPED:"
	sed -n 's/^ *--- SKIP: \([^ ]*\).*/    \1/p' "$log"
	return $status
}

if [ -z "$(sh scripts/mpi.sh missing)" ]; then
	run go test -count=1 ./...
else
	test_naming_skips
fi

# purego changes nothing above the kernels.
run go test -tags purego -short ./asm/... ./sortkernels/...
# The long grids are left to make test-race.
run go test -race -short -skip 'EveryType|Distributions|EveryLength|Scale|HardInputs|Conformance' ./sortkernels ./comm/local ./hypercube
