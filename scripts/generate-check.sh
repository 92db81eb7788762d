#!/bin/sh
# Fails if `go generate ./asm` changes anything. It compares with a copy and not
# with git, so that it also works on uncommitted edits and in a source archive.
set -eu

before=$(mktemp -d)
trap 'rm -rf "$before"' EXIT
cp -R asm "$before"

go generate ./asm
if ! diff -rq "$before/asm" asm; then
	echo "The generated code in asm/ was stale. It has been rebuilt: commit it." >&2
	exit 1
fi
