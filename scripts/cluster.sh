#!/bin/sh
# Runs the Open MPI tests over TCP on three stand-in hosts: network namespaces
# with names of their own. The bridge between them and mpirun are both in the
# first, so the machine's own network is left alone.
set -eu

fail() {
	echo "test-cluster: $*" >&2
	exit 1
}

[ "$(id -u)" = 0 ] || fail "making network namespaces needs root"
for tool in ip unshare mpirun.openmpi; do
	command -v $tool >/dev/null || fail "$tool is missing (Debian: iproute2 util-linux openmpi-bin libopenmpi-dev)"
done

subnet=10.0.0
prefix=lanesort-$$-
dir=$(mktemp -d)
made=

clean_up() {
	for host in $made; do
		ip netns pids "$host" | xargs -r kill -KILL || true
		ip netns delete "$host" || true
	done
	rm -rf "$dir"
}
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

# The namespaces cannot download modules, so fetch what the tests will build.
go build -tags mpi -o /dev/null ./comm/mpi ./cmd/lanesort

for i in 1 2 3; do
	ip netns add $prefix$i
	made="$made $prefix$i"
	if [ $i = 1 ]; then
		ip -n ${prefix}1 link add switch up type bridge
	fi
	ip -n ${prefix}1 link add port$i type veth peer name cluster netns $prefix$i
	ip -n ${prefix}1 link set port$i master switch up
	ip -n $prefix$i address add $subnet.$i/24 dev cluster
	ip -n $prefix$i link set cluster up
	ip -n $prefix$i link set lo up
	echo "$subnet.$i slots=2" >>"$dir/hosts"
done

# `on ADDRESS COMMAND...` runs a command on a host. Like ssh, which it replaces
# for mpirun, `agent` hands its words to a shell there.
cat >"$dir/on" <<END
#!/bin/sh
host=$prefix\${1##*.}
shift
exec ip netns exec "\$host" unshare --uts sh -c 'hostname "\$0" && exec "\$@"' "\$host" "\$@"
END
cat >"$dir/agent" <<END
#!/bin/sh
address=\$1
shift
exec "$dir/on" "\$address" sh -c "\$*"
END
chmod +x "$dir/on" "$dir/agent"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm_rsh_agent="$dir/agent" OMPI_MCA_orte_default_hostfile="$dir/hosts"
export OMPI_MCA_rmaps_base_mapping_policy=node OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self
export OMPI_MCA_btl_tcp_if_include=cluster OMPI_MCA_oob_tcp_if_include=cluster

hosts=$(timeout 60 "$dir/on" $subnet.1 mpirun.openmpi -np 3 hostname </dev/null | sort -u | wc -l)
[ "$hosts" = 3 ] || fail "three ranks ran on $hosts hosts"

# With CI=true, a test that cannot find its MPI fails rather than skips.
CI=true go test -count=1 -exec "$dir/on $subnet.1" -run '^(TestJobs|TestUnderMpirun)$/^mpi$' "$@" ./comm/mpi ./cmd/lanesort

for i in 1 2 3; do
	echo "host $i sent $(ip netns exec $prefix$i cat /sys/class/net/cluster/statistics/tx_bytes) bytes"
done
