package target

import (
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

func lastArmCore() armCore { return lastArmCoreIn(os.DirFS("/sys/devices/system/cpu")) }

// lastArmCoreIn takes the last core, since chips that mix cores mostly number their fast ones last.
func lastArmCoreIn(cpus fs.FS) armCore {
	read := func(path string) string {
		text, _ := fs.ReadFile(cpus, path) // what is missing is unknown
		return strings.TrimSpace(string(text))
	}
	online := read("online") // as "0-3,8-11"
	folder := "cpu" + online[strings.LastIndexAny(online, "-,")+1:]
	midr, err := strconv.ParseUint(read(folder+"/regs/identification/midr_el1"), 0, 64)
	if err != nil {
		return armCore{} // under an emulator, the caches would be another machine's
	}

	core := armCore{midr: midr}
	sizes := map[string]*int{"1": &core.l1dBytes, "2": &core.l2Bytes, "3": &core.l3Bytes}
	for i := 0; ; i++ {
		cache := fmt.Sprintf("%s/cache/index%d/", folder, i)
		size, known := sizes[read(cache+"level")]
		if !known {
			return core
		}
		kib, err := strconv.Atoi(strings.TrimSuffix(read(cache+"size"), "K"))
		if err == nil && read(cache+"type") != "Instruction" {
			*size = kib << 10
		}
	}
}
