#!/bin/sh
# Installs a version of golangci-lint as bin/golangci-lint under the given prefix.
set -eu
if command -v micromamba >/dev/null; then # saves minutes of compiling
	exec micromamba create -q -y -p "${1%/}" --override-channels -c conda-forge "golangci-lint=$2"
fi
GOBIN="$1/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$2"
