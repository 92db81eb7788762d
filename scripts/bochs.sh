#!/bin/sh
# Runs a static amd64 program on a processor with AVX-512, which qemu lacks, by
# booting Linux under Bochs. Prints the program's output and exits with its status:
#
#	CGO_ENABLED=0 go test -exec "sh $PWD/scripts/bochs.sh" -short ./asm
#
# The guest has one core, no network, and none of the host's files or environment.
# It is some 200 times slower than the host. The first run needs Debian's apt.
set -eu

fail() {
	echo "bochs.sh: $*" >&2
	exit 1
}

[ -f "${1-}" ] || fail "usage: bochs.sh PROGRAM [ARGUMENT...]"
scripts=$(cd "$(dirname "$0")" && pwd)
guest=${scripts%/*}/.cache/bochs
dir=$(mktemp -d)
bochs=
trap '[ -z "$bochs" ] || kill -KILL "$bochs" || true; rm -rf "$dir"' EXIT
trap 'exit 1' HUP INT QUIT TERM

# The guest's packages are only unpacked: installing a kernel would change how the host boots.
fetch() (
	packages='bochs bochs-term bochsbios vgabios xorriso'
	[ "$(dpkg-query -Wf '${db:Status-Status}\n' $packages 2>&1 | sort -u)" = installed ] || sh "$scripts/apt.sh" $packages
	[ ! -f "$guest/linux" ] || exit 0
	cd "$dir"
	kernel=$(apt-cache depends linux-image-cloud-amd64 | grep -om1 'linux-image-[0-9].*') || fail "apt lists no Debian cloud kernel"
	apt-get download -qq "$kernel" busybox-static isolinux syslinux-common
	for package in *.deb; do dpkg-deb -x "$package" debs; done
	find debs -type f \( -path '*/bin/busybox' -o -name isolinux.bin -o -name ldlinux.c32 \) -exec cp {} "$guest" \;
	cp debs/boot/vmlinuz-* "$guest/linux"
)
mkdir -p "$guest" "$dir/cd" "$dir/root"
exec 9>"$guest/lock" # go test runs several packages at once
flock 9
fetch >&2
exec 9>&-

cp "$1" "$dir/root/program"
shift
for argument; do
	printf "'%s' " "$(printf %s "$argument" | sed "s/'/'\\\\''/g")"
done >"$dir/root/arguments"
cd "$dir"
cp "$guest/busybox" root
cp "$guest/linux" "$guest/isolinux.bin" "$guest/ldlinux.c32" cd

# The first serial port is the console, and the second takes the program's output.
cat >root/init <<'END'
#!/busybox sh
/busybox mkdir -p /bin /proc /tmp
/busybox --install -s /bin
mount -t proc proc /proc
mount -t devtmpfs dev /dev
for feature in avx512f avx512dq avx512bw avx512vl; do
	grep -qw $feature /proc/cpuinfo || { echo "the guest has no $feature" && poweroff -f; }
done
stty -F /dev/ttyS1 115200 raw
eval "/program $(cat /arguments)" </dev/null >/dev/ttyS1 2>&1
echo "exit status $?"
stty -F /dev/ttyS0 raw # waits until the line is sent
poweroff -f
END
chmod +x root/init
(cd root && find . | ./busybox cpio -o -H newc) >cd/initrd 2>/dev/null

options='console=ttyS0,115200 quiet panic=-1'
# Bochs misreports the size of the compacted XSAVE area, for which Linux would turn off AVX.
options="$options clearcpuid=xsaves,xsavec nopku"
# The time-stamp counter runs at ips, below, and not at the model's stated frequency.
options="$options tsc_early_khz=100000"
# The rest only save time.
options="$options mitigations=off cryptomgr.notests init_on_alloc=0"
options="$options initcall_blacklist=ftrace_check_for_weak_functions,trace_eval_init,tracer_init_tracefs"
echo "default linux initrd=initrd $options" >cd/isolinux.cfg
xorriso -report_about sorry -as mkisofs -o cd.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table cd 2>log || fail "$(cat log)"

cat >bochsrc <<END
cpu: model=corei7_skylake_x, ips=100000000, reset_on_triple_fault=0
memory: guest=1024, host=1024
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
clock: sync=none
display_library: term
speaker: enabled=0
sound: driver=dummy
ata0-master: type=cdrom, path=cd.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
com2: enabled=1, mode=file, dev=output
panic: action=fatal
error: action=ignore
info: action=ignore
END
touch console output
echo continue | TERM=dumb bochs -f bochsrc >log 2>&1 & # Debian's build starts in its debugger
bochs=$!
tail -c +1 -f -s 0.2 --pid=$bochs output &
wait
bochs=

status=$(sed -n 's/^exit status \([0-9]*\).*/\1/p' console)
[ -n "$status" ] || fail "the guest did not finish the program:
$(tail -n 20 log console)"
exit "$status"
