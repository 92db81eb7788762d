//go:build peers

package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	lanrat "github.com/lanrat/extsort"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/measure/race"
)

// The job of the Sort Benchmark, on 2 GB with a tenth of that as memory.
const (
	recordSize, recordKeySize = 100, 10
	recordCount               = 20_000_000
	recordMemory              = 200 // MiB
	recordThreads             = 2
)

// appendRecord appends a line of random printable characters, without its line end.
func appendRecord(line []byte, r *rand.Rand) []byte {
	const first, count = '0', 64 // neither a quote, a comma nor a space
	start := len(line)
	for len(line)-start < recordSize-1 {
		line = binary.LittleEndian.AppendUint64(line, r.Uint64())
	}
	line = line[:start+recordSize-1]
	for i := start; i < len(line); i++ {
		line[i] = first + line[i]%count
	}
	return line
}

func writeRecords(w io.Writer, n int, r *rand.Rand) error {
	return writeLines(w, n, func(line []byte, _ int) []byte { return appendRecord(line, r) })
}

func (c *commands) recordSorts() []fileSort {
	within := func(memory, threads int) string { return fmt.Sprintf(" --memory %dM --threads %d", memory, threads) }
	byField := fmt.Sprintf("--record %d --by 0+%d", recordSize, recordKeySize)
	large := fileSort{name: "records/2e7", items: recordCount, extension: ".csv", write: writeRecords, flags: byField + within(recordMemory, recordThreads)}
	// The peers sort whole lines, which is no more work, since the keys differ.
	gnuSort := gnu("-S", fmt.Sprint(recordMemory, "M"), "--parallel", fmt.Sprint(recordThreads))
	duckDB := c.duckDB(fmt.Sprintf("SET memory_limit = '%dMiB'; SET threads = %d; "+
		"COPY (FROM read_csv('in.csv', header=false, columns={'line': 'VARCHAR'}) ORDER BY 1) TO 'out.csv' (HEADER false)", recordMemory, recordThreads))
	launch := []string{c.mpirun, "--mca", "btl", "self,sm", "-np", fmt.Sprint(recordThreads)}

	small, huge, ranked := large, large, large
	ranked.hasMPI = true
	onRanks := program{"lanesort on 2 MPI ranks", slices.Concat(launch, c.commandLine(ranked, byField+within(recordMemory/recordThreads, 1)))}
	large.peers = []program{gnuSort, duckDB}
	ranked.name, ranked.peers = "records-on-ranks/2e7", []program{onRanks}
	small.name, small.items, small.peers = "records/2e6", recordCount/10, []program{gnuSort}
	huge.name, huge.items, huge.peers = "records/2e8", recordCount*10, []program{gnuSort}
	merge := fileSort{name: "merge/2e7", items: recordCount, extension: ".csv", parts: 8, write: writeRecords, flags: "--merge --lines" + within(recordMemory, recordThreads)}
	merge.peers = []program{{"GNU sort", slices.Concat([]string{"sort", "-m", "-o", "out.csv"}, merge.inputs())}}
	return []fileSort{small, large, huge, ranked, merge}
}

// extsortComparison streams records from memory through each package, into a checksum.
func extsortComparison() comparison {
	start := func(r *rand.Rand) (harness.Contest, error) {
		records := make([]byte, 0, recordCount*recordSize+8)
		for range recordCount {
			records = append(appendRecord(records, r), '\n')
		}
		var sums []uint32
		contestant := func(name string, sort func(records []byte, out io.Writer) error) race.Contestant {
			run := func() (time.Duration, error) {
				sum, start := crc32.New(crc32.MakeTable(crc32.Castagnoli)), time.Now()
				err := sort(records, sum)
				sums = append(sums, sum.Sum32())
				return time.Since(start), err
			}
			check := func() error {
				if sums[len(sums)-1] != sums[0] {
					return race.ErrWrong
				}
				return nil
			}
			return race.Contestant{Name: name, Run: run, Check: check}
		}
		contest := contestOf(race.Heat{}, recordCount, 1)
		contest.Contestants = []race.Contestant{contestant(ourName, sortByExtsort), contestant("lanrat/extsort", sortByLanrat)}
		return contest, nil
	}
	return comparison{name: "extsort/records/2e7", start: start, isSlow: true}
}

func sortByExtsort(records []byte, out io.Writer) error {
	s := extsort.New(extsort.Memory(recordMemory<<20), extsort.Threads(recordThreads))
	defer s.Close()
	for record := range slices.Chunk(records, recordSize) {
		if err := s.Add(record[:recordKeySize], record[recordKeySize:]); err != nil {
			return err
		}
	}
	for key, value := range s.All() {
		_, _ = out.Write(key) // a checksum cannot fail
		_, _ = out.Write(value)
	}
	return s.Err()
}

// sortByLanrat gives that package views of the records, which it need not copy.
func sortByLanrat(records []byte, out io.Writer) error {
	const chunksHeld = recordThreads + 2 // being sorted, filled and saved
	const sliceHeader = 24
	config := lanrat.DefaultConfig()
	config.NumWorkers, config.ChunkSize = recordThreads, recordMemory<<20/chunksHeld/(recordSize+sliceHeader)
	input := make(chan []byte, config.SortedChanBuffSize)
	go func() {
		defer close(input)
		for record := range slices.Chunk(records, recordSize) {
			input <- record
		}
	}()
	same := func(record []byte) ([]byte, error) { return record, nil }
	byKey := func(a, b []byte) int { return bytes.Compare(a[:recordKeySize], b[:recordKeySize]) }
	sorter, sorted, failure := lanrat.Generic(input, same, same, byKey, config)
	sorter.Sort(context.Background())
	for record := range sorted {
		_, _ = out.Write(record)
	}
	return <-failure
}
