#!/bin/sh
# Installs the given Debian packages, saying so first, or else says how to.
set -eu

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif [ -t 0 ]; then
		sudo "$@"
	else
		sudo -n "$@" # nobody is there to type a password
	fi
}

if command -v apt-get >/dev/null; then
	echo "The tests need packages that are missing. Installing with apt-get: $*"
	as_root apt-get update -qq || true # one unreachable source need not stop the install
	! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" || exit 0
fi
echo "Packages are missing and could not be installed. On Debian or Ubuntu, run:"
echo "    sudo apt-get install $*"
exit 1
