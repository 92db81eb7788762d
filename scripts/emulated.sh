#!/bin/sh
# Runs the kernels' short tests on processors that this machine is not.
set -eu
export CGO_ENABLED=0

if [ "$*" != avx512 ] && ! command -v qemu-aarch64 >/dev/null; then
	sh scripts/apt.sh qemu-user || exit 1
fi

# check GOARCH EMULATOR [PACKAGE...]
check() {
	arch=$1 emulator=$2
	shift 2
	echo "$arch on $emulator"
	GOARCH=$arch go test -short -vet=off -exec "$emulator" ./sortkernels "$@" ./internal/sorting/...
}
for machine; do
	case $machine in
	arm64)
		# Nothing else runs this assembly, so all that stands on it is tested.
		check arm64 'env QEMU_CPU=neoverse-n1 qemu-aarch64' ./orderby ./asm ./internal/machine/... ./tuning-profiles
		# These two are quick enough to run at full length.
		GOARCH=arm64 go test -vet=off -exec qemu-aarch64 -run 'EveryType|EachThreshold' ./sortkernels
		;;
	no-avx) check amd64 'qemu-x86_64 -cpu Nehalem' ;;
	avx2) check amd64 'qemu-x86_64 -cpu Haswell,check=off' ;;
	avx512)
		# Bochs is too slow for more than the comparison of each routine with its twin.
		echo "amd64 on Bochs"
		GOARCH=amd64 go test -short -vet=off -timeout 1h -exec "sh '$PWD/scripts/bochs.sh'" -run 'TestAgainstTwins/.*/avx512' ./asm
		;;
	386) check 386 env ;; # Go's signals fail under qemu-i386, but amd64 runs 386 code itself
	*) echo "no machine is called $machine" >&2 && exit 2 ;;
	esac
done
