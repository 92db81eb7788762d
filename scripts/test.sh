#!/bin/sh
# Runs every test. The MPI tests need no tag: they build their own programs for
# each MPI and start them under its mpirun, or skip if it is missing. The test
# cache cannot see what those programs depend on, hence -count=1. Vetting is
# left to make lint.
set -eu

# The longest goes first, or it would end up running alone.
packages='./sortkernels ./...'

run() {
	echo "$*"
	"$@"
}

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
	run go test -vet=off -count=1 $packages
else
	test_naming_skips
fi

# Modules of their own, which ./... leaves out.
run go test -C asm/_gen -vet=off ./...
run go test -C examples/arrow -vet=off .

# purego changes nothing above the kernels.
run go test -vet=off -tags purego -short ./asm ./sortkernels ./internal/sorting/...
# The long grids are left to make test-race.
run go test -vet=off -race -short -skip 'EveryType|Distributions|EveryLength|Scale|HardInputs|Conformance' ./sortkernels ./internal/sorting/words ./comm/local ./hypercube
