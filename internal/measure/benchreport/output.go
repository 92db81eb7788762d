package benchreport

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/measure/results"
)

// An Output says where a report goes.
type Output struct {
	Format  Format
	Path    string // empty or - for standard output
	PlotDir string // empty for no charts
}

func (o Output) toFile() bool { return o.Path != "" && o.Path != "-" }

// Prepare makes the folder for the charts. It finds out now, not after the
// measuring, if anything cannot be written or would replace one of the sources.
func (o Output) Prepare(sources ...string) error {
	if o.PlotDir != "" {
		err := os.MkdirAll(o.PlotDir, 0o777)
		if err == nil {
			err = probe(filepath.Join(o.PlotDir, "chart.svg"))
		}
		if err != nil {
			return cannotWrite(o.PlotDir, err)
		}
	}
	if !o.toFile() {
		return nil
	}
	old, _ := os.Stat(o.Path) // nil, if it is missing, is the same as no file
	for _, source := range sources {
		if read, err := os.Stat(source); err == nil && os.SameFile(old, read) {
			return fmt.Errorf("the output would replace %q, which is also the input", source)
		}
	}
	return cannotWrite(o.Path, probe(o.Path))
}

func probe(path string) error {
	f, err := atomicfile.Create(path)
	if errors.Is(err, atomicfile.ErrStream) {
		return nil
	} else if err != nil {
		return err
	}
	f.Discard()
	return nil
}

// Write prints r and draws its charts, whose number it returns.
func (o Output) Write(stdout io.Writer, r *results.Report) (charts int, err error) {
	if o.toFile() {
		err = writeFile(o.Path, func(w io.Writer) error { return o.Format.Write(w, r) })
	} else {
		err = o.Format.Write(stdout, r)
	}
	if err != nil || o.PlotDir == "" {
		return 0, err
	}
	for _, c := range Charts(r) {
		if err := writeFile(filepath.Join(o.PlotDir, c.FileName), c.WriteSVG); err != nil {
			return charts, err
		}
		charts++
	}
	return charts, nil
}

func writeFile(path string, write func(io.Writer) error) error {
	f, err := atomicfile.Create(path)
	if errors.Is(err, atomicfile.ErrStream) {
		return cannotWrite(path, writeStream(path, write))
	} else if err != nil {
		return cannotWrite(path, err)
	}
	defer f.Discard()
	if err = errors.Join(write(f), f.Close()); err == nil {
		err = f.Commit()
	}
	return cannotWrite(path, err)
}

func writeStream(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its name may be a temporary file's
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %q: %w", path, err)
}
