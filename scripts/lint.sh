#!/bin/sh
# Builds, vets and lints under each build tag.
#
#   lint.sh LINTER         every module
#   lint.sh LINTER PEERS   the benchmark that needs the peers in that prefix
set -eu
linter=$1
# The shared cache would give findings with the paths of another checkout, whose nolint
# comments the linter then cannot read.
export GOLANGCI_LINT_CACHE="$PWD/.cache/lint"

# check DIR TAGS [PACKAGES [BUILT]]: a tag is linted where it selects files.
check() {
	echo "build, vet and lint: $1, tags '$2'${GOARCH:+, $GOARCH}"
	(
		cd "$1"
		# Given --build-tags, the linter would analyse every dependency again for each tag.
		export GOFLAGS="${GOFLAGS:-} -tags=$2"
		go build -o /dev/null "${4:-./...}"
		go vet ${3:-./...}
		"$linter" run ${3:-./...}
	)
}

if [ $# = 2 ]; then
	if [ -e "$2/include/petscvec.h" ]; then
		check bench/peers peers,mpi
	else
		echo "SKIPPED -tags peers, because the peers are missing; 'make peers' installs them."
		[ -z "${CI:-}" ] || exit 1
	fi
	exit
fi

check . ''
check . purego ./asm ./sortkernels # make cross-build compiles the rest under this tag
for tag in $(sh scripts/mpi.sh installed); do
	check . "$tag" './comm/mpi ./internal/testing/mpihost'
done
(
	export GOARCH=arm64 # vet also checks the assembly against its declarations
	check . '' './asm ./internal/machine/...' ./asm
)
check asm/_gen ''
check examples/arrow '' . . # make bench-peers builds its timesort, which is slow to compile

for tag in $(sh scripts/mpi.sh missing); do
	echo "SKIPPED -tags $tag, because its MPI is missing; 'make test' installs it."
	[ -z "${CI:-}" ] || exit 1
done
