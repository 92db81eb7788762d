// Package docs_test checks the manual against the code.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

var (
	comment   = regexp.MustCompile(`(?m)(^|\s)//.*`)
	goBlock   = regexp.MustCompile("(?s)```go\n(.*?)```")
	jsonBlock = regexp.MustCompile("(?s)```json\n(.*?)```")
	link      = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)

	repository = os.DirFS("..")
)

// readAll returns the files whose names end in a suffix, by path.
func readAll(t *testing.T, suffix string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, suffix):
			return nil
		}
		text, err := fs.ReadFile(repository, name)
		files[name] = string(text)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d %s files: %v", len(files), suffix, err)
	}
	return files
}

// tokens leaves out comments and spacing, in which the manual may differ.
func tokens(code string) string {
	return strings.Join(strings.Fields(comment.ReplaceAllString(code, "")), " ")
}

func TestCodeIsFromTheRepository(t *testing.T) {
	var all strings.Builder
	for _, code := range readAll(t, ".go") {
		all.WriteString(tokens(code))
	}
	for name, page := range readAll(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(page, -1) {
			for paragraph := range strings.SplitSeq(block[1], "\n\n") {
				if !strings.Contains(all.String(), tokens(paragraph)) {
					t.Errorf("%s: no example or test has\n%s", name, paragraph)
				}
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, punctuation := readAll(t, ".md"), regexp.MustCompile(`[^\w -]`)
	anchors := map[string]bool{}
	for name, page := range pages {
		for _, title := range heading.FindAllStringSubmatch(page, -1) {
			anchors[name+"#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")] = true
		}
	}
	for name, page := range pages {
		for _, l := range link.FindAllStringSubmatch(goBlock.ReplaceAllString(page, ""), -1) {
			target := name
			if l[1] != "" {
				target = path.Join(path.Dir(name), l[1])
			}
			if _, err := fs.Stat(repository, target); err != nil || l[2] != "" && !anchors[target+"#"+l[2]] {
				t.Errorf("%s: %s leads nowhere", name, l[0])
			}
		}
	}
}

func TestTheSampleProfileIsValid(t *testing.T) {
	blocks := jsonBlock.FindAllStringSubmatch(readAll(t, ".md")["docs/tuning.md"], -1)
	if len(blocks) == 0 {
		t.Fatal("docs/tuning.md shows no profile")
	}
	for _, block := range blocks {
		if _, err := profiles.Parse([]byte(block[1])); err != nil {
			t.Errorf("%v in\n%s", err, block[1])
		}
	}
}
