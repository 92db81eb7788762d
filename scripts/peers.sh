#!/bin/sh
# Installs the benchmark's peers under the given prefix, unless they are there.
set -euf
prefix=$1
packages='libhwy=1.4 numpy petsc=3.26=real_* zoltan openmpi'

[ ! -e "$prefix/include/petscvec.h" ] || exit 0
for installer in micromamba mamba conda; do
	if command -v $installer >/dev/null; then
		echo "Installing $packages from conda-forge into $prefix."
		exec $installer create -q -y -p "$prefix" --override-channels -c conda-forge $packages
	fi
done
echo "The peers ($packages) come from conda-forge, but there is no micromamba, mamba or conda." >&2
echo "Install one, or set PEERS to a prefix that holds them all." >&2
exit 1
