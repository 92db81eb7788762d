#!/bin/sh
# Compares the exported API with the one recorded in api/, a file for each package.
#
#   api.sh APIDIFF check    fail on a change that has not been recorded
#   api.sh APIDIFF record   record the API, and show what needs a step in CHANGELOG.md
set -eu
apidiff=$1
module=$(go list -m)

status=0
for record in $(find api -name '*.export' | sort); do
	package=${record#api/}
	broken=$("$apidiff" -incompatible "$record" "$module/${package%.export}")
	if [ -n "$broken" ]; then
		printf '%s would break programs written against a release:\n%s\n' "${package%.export}" "$broken" >&2
	fi
done

for package in $(go list -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -v /internal/); do
	record=api/${package#"$module"/}.export
	if [ "$2" = record ]; then
		mkdir -p "$(dirname "$record")"
		GOFLAGS=-trimpath "$apidiff" -w "$record" "$package"
	elif [ ! -e "$record" ] || [ -n "$("$apidiff" "$record" "$package")" ]; then
		echo "$record is out of date. Run 'make api' and commit it, with any step to upgrade in CHANGELOG.md." >&2
		status=1
	fi
done
exit $status
