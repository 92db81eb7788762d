#!/bin/sh
# Installs the benchmark's peers under the given prefix, unless they are there.
#
#   peers.sh PREFIX           those that it links to, and NumPy
#   peers.sh PREFIX engines   those that sort strings and tables
#
# The engines need a prefix of their own: pyarrow and PETSc want different versions
# of some libraries. That also spares the linter, which needs only the first set.
set -euf
prefix=$1
if [ "${2:-}" = engines ]; then
	packages='polars python-duckdb pyarrow stringzilla numpy'
	proof=include/arrow/api.h variable=ENGINES
else
	packages='libhwy=1.4 numpy petsc=3.26=real_* zoltan openmpi'
	proof=include/petscvec.h variable=PEERS
fi

[ ! -e "$prefix/$proof" ] || exit 0
for installer in micromamba mamba conda; do
	if command -v $installer >/dev/null; then
		echo "Installing $packages from conda-forge into $prefix."
		exec $installer create -q -y -p "$prefix" --override-channels -c conda-forge $packages
	fi
done
echo "The peers ($packages) come from conda-forge, but there is no micromamba, mamba or conda." >&2
echo "Install one, or set $variable to a prefix that holds them all." >&2
exit 1
