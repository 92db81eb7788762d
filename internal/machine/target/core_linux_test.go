package target

import (
	"testing"
	"testing/fstest"
)

func TestLastArmCoreIsReadFromSysfs(t *testing.T) {
	cpus := fstest.MapFS{}
	expect := func(files map[string]string, want armCore) {
		t.Helper()
		for path, text := range files {
			cpus[path] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
		if got := lastArmCoreIn(cpus); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	expect(nil, armCore{})
	expect(map[string]string{"online": "0", "cpu0/cache/index0/level": "1", "cpu0/cache/index0/size": "32K"}, armCore{})
	expect(map[string]string{"cpu0/regs/identification/midr_el1": "0x00000000412fd050"}, armCore{midr: 0x412fd050, l1dBytes: 32 << 10})
	expect(map[string]string{
		"online": "0-3,8-11", "cpu11/regs/identification/midr_el1": "0x00000000414fd0b0",
		"cpu11/cache/index0/level": "1", "cpu11/cache/index0/type": "Data", "cpu11/cache/index0/size": "64K",
		"cpu11/cache/index1/level": "1", "cpu11/cache/index1/type": "Instruction", "cpu11/cache/index1/size": "16K",
		"cpu11/cache/index2/level": "2", "cpu11/cache/index2/type": "Unified",
		"cpu11/cache/index3/level": "3", "cpu11/cache/index3/type": "Unified", "cpu11/cache/index3/size": "3072K",
	}, armCore{midr: 0x414fd0b0, l1dBytes: 64 << 10, l3Bytes: 3 << 20})
}
