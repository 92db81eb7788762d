#!/bin/sh
# Finds and installs the MPIs, which go by their build tags: mpi and mpich.
#
#   mpi.sh installed   print the tags that can be built and run here
#   mpi.sh missing     print the others
#   mpi.sh install     install the missing ones, or say how; that fails only in CI
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

usable() {
	case $1 in
	mpi) library=ompi launcher=mpirun.openmpi ;;
	mpich) library=mpich launcher=mpirun.mpich ;;
	esac
	[ "$(go env CGO_ENABLED)" = 1 ] && has pkg-config && pkg-config --exists $library &&
		{ has $launcher || has mpirun; }
}

installed() { for tag in mpi mpich; do if usable $tag; then echo $tag; fi; done; }
missing() { for tag in mpi mpich; do usable $tag || echo $tag; done; }

packages() {
	printf 'gcc libc6-dev pkg-config'
	for tag in $(missing); do
		case $tag in
		mpi) printf ' openmpi-bin libopenmpi-dev' ;;
		mpich) printf ' mpich libmpich-dev' ;;
		esac
	done
}

install() {
	[ -n "$(missing)" ] || return 0
	wanted=$(packages)
	if [ "${CGO_ENABLED:-}" = 0 ]; then
		echo "MPI needs cgo. To test it, run: unset CGO_ENABLED"
	else
		# shellcheck disable=SC2086 # a list of words
		sh "$(dirname "$0")/apt.sh" $wanted || true
		[ -n "$(missing)" ] || return 0
	fi
	if [ -n "${CI:-}" ]; then
		echo "CI may not skip the MPI tests." >&2
		return 1
	fi
}

case ${1:-} in
installed | missing | install) "$1" ;;
*)
	echo "usage: mpi.sh installed|missing|install" >&2
	exit 2
	;;
esac
