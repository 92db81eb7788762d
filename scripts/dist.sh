#!/bin/sh
# Writes a release archive of the command for each given system/architecture.
# They have no MPI, which must be that of the cluster: see docs/command.md.
set -eu
export CGO_ENABLED=0

version=$(git describe --tags --always --dirty 2>/dev/null || echo devel)
rm -rf dist
for target; do
	export GOOS="${target%/*}" GOARCH="${target#*/}"
	name=lanesort-$version-$GOOS-$GOARCH
	mkdir -p "dist/$name"
	go build -trimpath -buildvcs=auto -ldflags='-s -w' -o "dist/$name/" ./cmd/lanesort
	cp -R README.md LICENSE docs "dist/$name"
	rm "dist/$name"/docs/*.go

	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/lanesort | sort -u |
		while read -r module dir; do
			find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' \) \
				-exec printf '\n== %s\n\n' "$module" \; -exec cat {} \;
		done >"dist/$name/THIRD_PARTY_LICENSES"

	tar -C dist -czf "dist/$name.tar.gz" "$name"
	rm -r "dist/$name"
	echo "dist/$name.tar.gz"
done
