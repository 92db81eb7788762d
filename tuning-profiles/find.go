package profiles

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

//go:embed *.json
var embedded embed.FS

// UserDir returns the folder for the user's own profiles, which may not exist.
func UserDir() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "lanesort"), err
}

// A Lookup is what [Find] found.
type Lookup struct {
	Profile *Profile // nil if none suits, so that the defaults apply
	Source  string   // where it came from, for people
	Absent  []string // the places before it that held none
	Refused []error  // why each profile before it cannot be used
}

// Find returns the first profile that suits host, where isa is the widest
// instruction set allowed. It looks at the file or in the folder that
// LANESORT_PROFILE names, in [UserDir], among the embedded profiles for host's
// model, and among those for its family.
func Find(host CPU, isa string) Lookup { return find(host, isa, embedded) }

func find(host CPU, isa string, embedded fs.FS) Lookup {
	var l Lookup
	found := l.tryEnvironment(host, isa) ||
		l.tryUserDir(host, isa) ||
		l.tryEmbedded(embedded, fileName(host, isa), "model", isa) ||
		l.tryEmbedded(embedded, familyPrefix(host)+"*-"+isa+".json", "family", isa)
	if !found {
		l.Source = "the defaults for " + isa
	}
	return l
}

func (l *Lookup) tryEnvironment(host CPU, isa string) bool {
	path := os.Getenv("LANESORT_PROFILE")
	if path == "" {
		l.Absent = append(l.Absent, "LANESORT_PROFILE, which is not set")
		return false
	}
	if err := l.tryFileOrFolder(path, host, isa); err != nil {
		l.Refused = append(l.Refused, fmt.Errorf("LANESORT_PROFILE: %w", err))
		return false
	}
	l.Source += ", named by LANESORT_PROFILE"
	return true
}

func (l *Lookup) tryUserDir(host CPU, isa string) bool {
	dir, err := UserDir()
	if err != nil {
		l.Absent = append(l.Absent, "the user's config folder: "+err.Error())
		return false
	}
	path := filepath.Join(dir, fileName(host, isa))
	// A service, or a job under another user's name, often has a home that it may not enter.
	if _, err := os.Stat(path); err != nil {
		place := fmt.Sprintf("%q", path)
		if !errors.Is(err, fs.ErrNotExist) {
			place += ": " + errors.Unwrap(err).Error()
		}
		l.Absent = append(l.Absent, place)
		return false
	}
	err = l.tryFile(path, host, isa)
	if err != nil {
		l.Refused = append(l.Refused, err)
	}
	return err == nil
}

func (l *Lookup) tryFileOrFolder(path string, host CPU, isa string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return l.tryFile(path, host, isa)
	}
	name := fileName(host, isa)
	err := l.tryFile(filepath.Join(path, name), host, isa)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %q has no %s, the profile for this CPU", path, name)
	}
	return err
}

func (l *Lookup) tryFile(path string, host CPU, isa string) error {
	p, err := Load(path)
	if err != nil {
		return err
	}
	if err := p.Check(host, isa); err != nil {
		return fmt.Errorf("profile %q: %w", path, err)
	}
	l.Profile, l.Source = p, fmt.Sprintf("the profile %q", path)
	return nil
}

func (l *Lookup) tryEmbedded(embedded fs.FS, pattern, scope, isa string) bool {
	names, _ := fs.Glob(embedded, pattern) // the pattern is well formed
	for _, name := range names {
		p, err := loadEmbedded(embedded, name, isa)
		if err == nil {
			l.Profile, l.Source = p, fmt.Sprintf("the embedded profile for this CPU's %s, %s", scope, strings.TrimSuffix(name, ".json"))
			return true
		}
		l.Refused = append(l.Refused, fmt.Errorf("embedded profile %q: %w", name, err))
	}
	l.Absent = append(l.Absent, "the embedded profiles for this CPU's "+scope)
	return false
}

func loadEmbedded(embedded fs.FS, name, isa string) (*Profile, error) {
	data, err := fs.ReadFile(embedded, name)
	if err != nil {
		return nil, err
	}
	p, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return p, p.checkKernels(isa)
}
