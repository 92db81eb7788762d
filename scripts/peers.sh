#!/bin/sh
# Installs the benchmark's peers under the given prefix, unless they are there.
set -eu
prefix=$1
packages='libhwy=1.4 numpy'

[ ! -e "$prefix/include/hwy" ] || exit 0
for installer in micromamba mamba conda; do
	if command -v $installer >/dev/null; then
		echo "Installing $packages from conda-forge into $prefix."
		exec $installer create -q -y -p "$prefix" --override-channels -c conda-forge $packages
	fi
done
echo "The peers ($packages) come from conda-forge, but there is no micromamba, mamba or conda." >&2
echo "Install one, or set PEERS to a prefix that has include/hwy, lib/libhwy*.so and bin/python." >&2
exit 1
