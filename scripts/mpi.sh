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

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif [ -t 0 ]; then
		sudo "$@"
	else
		sudo -n "$@" # nobody is there to type a password
	fi
}

install() {
	[ -n "$(missing)" ] || return 0
	wanted=$(packages)
	if [ "${CGO_ENABLED:-}" = 0 ]; then
		echo "MPI needs cgo. To test it, run: unset CGO_ENABLED"
	else
		if has apt-get; then
			echo "The MPI tests need packages that are missing. Installing with apt-get: $wanted"
			as_root apt-get update -qq || true # one unreachable source need not stop the install
			# shellcheck disable=SC2086 # a list of words
			as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $wanted || true
			[ -n "$(missing)" ] || return 0
		fi
		echo "MPI could not be installed. On Debian or Ubuntu, run:"
		echo "    sudo apt-get install $wanted"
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
