package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/filesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// maxThreads is more than any machine can use, and keeps their buffers countable.
const maxThreads = 1024

func (j *sortJob) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.FuncP("output", "o", "write the result to `OUT`", setPath(&j.Out))

	flags.Func("by", "sort rows by `COLUMN`[:desc][:TYPE], a name or a number from 1; repeat it for further keys", j.addKey)
	flags.BoolVar(&j.Lines, "lines", false, "sort whole lines, as bytes")
	flags.Func("record", "sort raw records of `BYTES` each, by the fields that --by gives as OFFSET+WIDTH", j.setRecord)
	flags.BoolFuncP("merge", "m", "merge inputs that are each sorted", j.setTask(filesort.Merge))
	flags.BoolFuncP("check", "c", "write nothing, and fail unless each input is sorted", j.setTask(filesort.Check))
	flags.BoolVarP(&j.Descending, "descending", "r", false, "reverse the order")
	flags.BoolVarP(&j.Unique, "unique", "u", false, "write only the first of the rows whose keys are equal")
	flags.BoolVar(&j.Counts, "count", false, "write each distinct key once, after the number of its rows")
	flags.Func("top", "write only the first `K` rows", j.setTop)
	flags.BoolVar(&j.Positions, "argsort", false, "write the int64 positions of the sorted rows, counted from 0")

	typeFlag(cmd, &j.Type)
	flags.BoolFunc("header", "the first row is a header (default: guessed)", j.setHeader(sheet.WithHeader, sheet.NoHeader))
	flags.BoolFunc("no-header", "the first row is data", j.setHeader(sheet.NoHeader, sheet.WithHeader))
	flags.Func("header-rows", "the first `N` rows are titles and headings", j.setHeaderRows)
	flags.Func("footer-rows", "the last `N` rows stay last", j.setFooterRows)
	flags.Func("delimiter", "cells are parted by `C`, by tab, or by any blank (default: recognised)", j.setDelimiter)
	flags.BoolVar(&j.DecimalComma, "decimal-comma", false, "numbers in a table are written as 1.234,5")
	flags.Func("missing", "count missing values as NaN, or skip their rows: `nan|skip`", j.setMissing)
	flags.Func("input-format", "read `text|jsonl|npy|bin`, whatever the names say", setFormat(&j.InFormat))
	flags.Func("output-format", "write `text|npy|bin`, whatever the name says", setFormat(&j.OutFormat))

	flags.Func("threads", "use `N` threads (default: all cores)", j.setThreads)
	flags.Func("memory", "spill to disk beyond `SIZE`, such as 500M or 25%, and at least 16M (default: half of what is allowed)", func(size string) (err error) {
		j.Memory, err = budget.ParseSize(size)
		return err
	})
	flags.Func("temp-dir", "spill into `DIR` (default: $TMPDIR, or /var/tmp)", setPath(&j.TempDir))
	flags.Func("ranks", "sort on `N` ranks inside this process", j.ranks.set)
	flags.Func("algorithm", "sort numbers that fit in memory with `A`: hypercube (the default), or counting for integers of a narrow range", j.setAlgorithm)

	flags.BoolVar(&j.showProgress, "progress", false, "show the progress of a long run (default: if stderr is a terminal)")
	flags.BoolVarP(&j.quiet, "quiet", "q", false, "print nothing on stderr but errors")
	addGNUFlags(cmd)
}

// checkSortFlags refuses a flag that would have no effect.
func checkSortFlags(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	for _, clash := range []struct{ flag, others string }{
		{"by", "lines"},
		{"header", "no-header"},
		{"type", "by lines"},
		{"missing", "lines"},
		{"algorithm", "by lines"},
		{"header-rows", "header no-header"},
		{"count", "argsort unique"},
		{"record", "lines type count algorithm input-format header no-header header-rows footer-rows delimiter decimal-comma missing"},
		{"merge", "check argsort algorithm"},
		{"check", "output output-format argsort count top algorithm"},
	} {
		for other := range strings.FieldsSeq(clash.others) {
			if given(clash.flag) && given(other) {
				return fmt.Errorf("--%s cannot be used with --%s", clash.flag, other)
			}
		}
	}
	for _, name := range []string{"delimiter", "decimal-comma"} {
		if given(name) && !given("by") {
			return fmt.Errorf("--%s says how to read a table, and needs --by", name)
		}
	}
	return nil
}

func (j *sortJob) addKey(text string) error {
	key, err := table.ParseKey(text)
	j.By = append(j.By, key)
	return err
}

func (j *sortJob) setRecord(text string) (err error) {
	if j.Record, err = strconv.Atoi(text); err != nil || j.Record < 1 || j.Record > stream.MaxRow {
		return fmt.Errorf("want a number of bytes from 1 to %d", stream.MaxRow)
	}
	return nil
}

// checkFields refuses a key that is no field of a record, if the inputs are records.
func (j *sortJob) checkFields() (err error) {
	for i := 0; i < len(j.By) && j.Record > 0 && err == nil; i++ {
		_, _, err = j.By[i].Field(j.Record)
	}
	return err
}

func (j *sortJob) setTask(task filesort.Task) func(string) error {
	return func(text string) error {
		isSet, err := strconv.ParseBool(text)
		if isSet {
			j.Task = task
		}
		return err
	}
}

func parseRows[N int | int64](text string, rows *N) error {
	n, err := strconv.ParseInt(text, 10, 8*raw.Size[N]())
	if *rows = N(n); err != nil || n < 0 {
		return errors.New("want a number of rows")
	}
	return nil
}

func (j *sortJob) setTop(text string) error {
	j.HasTop = true
	return parseRows(text, &j.Top)
}

func (j *sortJob) setHeaderRows(text string) error {
	j.Header = sheet.NoHeader // which is what 0 rows mean
	return parseRows(text, &j.HeaderRows)
}

func (j *sortJob) setFooterRows(text string) error {
	j.HasFooterRows = true
	return parseRows(text, &j.FooterRows)
}

func (j *sortJob) setHeader(ifTrue, ifFalse sheet.Header) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseBool(text)
		j.Header = ifFalse
		if value {
			j.Header = ifTrue
		}
		return err
	}
}

func (j *sortJob) setDelimiter(text string) error {
	if text == "blank" {
		j.Delimiter = sheet.Blanks
		return nil
	}
	if text == "tab" || text == `\t` {
		text = "\t"
	}
	if len(text) != 1 || text[0] >= utf8.RuneSelf || strings.ContainsAny(text, "\"\r\n") {
		return errors.New("want tab, blank, or one ASCII character other than a quote")
	}
	j.Delimiter = text[0]
	return nil
}

func (j *sortJob) setMissing(name string) error {
	j.Missing = sheet.Missing(name)
	if j.Missing != sheet.AsNaN && j.Missing != sheet.Skip {
		return errors.New("want nan or skip")
	}
	return nil
}

func setFormat(format *stream.Format) func(string) error {
	return func(name string) (err error) {
		*format, err = stream.ParseFormat(name)
		return err
	}
}

func (j *sortJob) setThreads(text string) (err error) {
	if j.Threads, err = strconv.Atoi(text); err != nil || j.Threads < 1 || j.Threads > maxThreads {
		return fmt.Errorf("want a number from 1 to %d", maxThreads)
	}
	return nil
}

func (j *sortJob) setAlgorithm(name string) error {
	if name != "hypercube" && name != "counting" {
		return errors.New("want hypercube or counting")
	}
	j.Counting = name == "counting"
	return nil
}
