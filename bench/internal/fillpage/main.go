// Fillpage writes the stored reports of the peers benchmark into the tables and charts of a
// page. Where reports share a contest, the last one counts. Make performance-page runs it.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/lanesort/lanesort/bench"
	"github.com/lanesort/lanesort/bench/internal/page"
	"github.com/lanesort/lanesort/internal/measure/benchreport"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: fillpage PAGE REPORT...")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal("fillpage: ", err)
	}
}

func run(path string, stored []string) error {
	p, err := page.Read(path)
	if err != nil {
		return err
	}
	reports := make([]*bench.Report, len(stored))
	for i := range stored {
		if reports[i], err = bench.Load(stored[i]); err != nil {
			return err
		}
	}
	joined, err := benchreport.Join(reports)
	if err != nil {
		return err
	}
	kept, err := p.Fill(joined)
	for _, name := range kept {
		fmt.Println("left as it was:", name)
	}
	return err
}
