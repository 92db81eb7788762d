package budget

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestCgroupLimit(t *testing.T) {
	for _, test := range []struct {
		files map[string]string
		want  int64
	}{
		{nil, math.MaxInt64},
		{map[string]string{"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "max\n", "sys/fs/cgroup/a/memory.max": "500\n"}, 500},
		{map[string]string{"proc/self/cgroup": "3:cpu:/x\n2:memory:/job\n", "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "70\n"}, 70},
		// A container sees its own group at the top.
		{map[string]string{"proc/self/cgroup": "2:memory:/docker/1\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "9\n"}, 9},
	} {
		root := fstest.MapFS{}
		for name, text := range test.files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != test.want {
			t.Errorf("%v: got %d, want %d", test.files, got, test.want)
		}
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{"4096": 4096, "2k": 2048, "1.5GiB": 3 << 29, "500 MB": 500 << 20, "0": 0, "-1M": 0, "1X": 0, "9999999999T": 0} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %d, %v; want %d", text, got, err, want)
		}
	}
}
