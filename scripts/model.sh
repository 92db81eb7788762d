#!/bin/sh
# Models the stages of an architecture with llvm-mca. The flags are stagemodel's.
#
#   model.sh GOARCH FLAG...
set -eu
export CGO_ENABLED=0
arch=$1
shift

# The figures depend on the version, whose models of the cores change.
llvm=${LLVM_BIN:-/usr/lib/llvm-22/bin}
[ -x "$llvm/llvm-mca" ] || sh scripts/apt.sh llvm-22
command -v qemu-aarch64 >/dev/null || sh scripts/apt.sh qemu-user

program=$(mktemp)
trap 'rm -f "$program"' EXIT
GOOS=linux GOARCH=$arch go build -o "$program" ./bench/internal/stagemodel
go run ./bench/internal/stagemodel -program "$program" -llvm "$llvm" "$@"
