package target

import (
	"fmt"
	"strings"

	"golang.org/x/sys/windows/registry"
)

// lastArmCore reads the copy of the register that Windows keeps for each core.
func lastArmCore() armCore {
	processors, err := registry.OpenKey(registry.LOCAL_MACHINE, `HARDWARE\DESCRIPTION\System\CentralProcessor`, registry.READ)
	if err != nil {
		return armCore{}
	}
	defer processors.Close()
	info, err := processors.Stat()
	if err != nil {
		return armCore{}
	}
	last, err := registry.OpenKey(processors, fmt.Sprint(info.SubKeyCount-1), registry.QUERY_VALUE)
	if err != nil {
		return armCore{}
	}
	defer last.Close()
	// What is missing is unknown.
	midr, _, _ := last.GetIntegerValue("CP 4000")
	brand, _, _ := last.GetStringValue("ProcessorNameString")
	return armCore{midr: midr, brand: strings.TrimSpace(brand)}
}
