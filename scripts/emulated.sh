#!/bin/sh
# Runs the kernels' short tests on processors that this machine is not.
set -eu
export CGO_ENABLED=0

if ! command -v qemu-aarch64 >/dev/null; then
	sh scripts/apt.sh qemu-user || exit 1
fi

check() {
	echo "$1 on $2"
	GOARCH=$1 go test -short -vet=off -exec "$2" ./sortkernels
}
check arm64 qemu-aarch64
check amd64 'qemu-x86_64 -cpu Nehalem' # has no AVX
check amd64 'qemu-x86_64 -cpu Haswell,check=off' # has no AVX-512

# Go's signals fail under qemu-i386, but an amd64 machine runs 386 code itself.
[ "$(go env GOHOSTARCH)" != amd64 ] || check 386 env
