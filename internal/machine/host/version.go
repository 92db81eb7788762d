package host

import "runtime/debug"

// ModuleVersion returns the version of lanesort, which need not be the main module.
func ModuleVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/lanesort/lanesort" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
