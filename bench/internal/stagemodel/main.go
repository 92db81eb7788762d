// Stagemodel compares each stage in assembly with its twin in Go, and prints a table in
// Markdown. It times them on this machine, or models them for processors that are not at
// hand, or both. Make model and make bench-stages run it; docs/arm.md gives the method.
package main

import (
	"flag"
	"log"
	"os"
	"regexp"
	"strings"
)

func main() {
	var m model
	flag.StringVar(&m.program, "program", "", "model the stages of this `build` of stagemodel, for Linux")
	flag.StringVar(&m.llvm, "llvm", "", "the `folder` that has llvm-mca and llvm-objdump")
	cpus := flag.String("cpus", "", "the processors to model, as llvm-mca names them, between spaces")
	least := flag.Float64("least", 0, "fail if a default stage has a modelled speed-up below this")
	timed := flag.Bool("time", false, "time the stages on this machine")
	pattern := flag.String("run", "", "take only the cases whose names match this `regexp`")
	traced := flag.Bool("traced", false, "be the program that the model traces")
	flag.Parse()
	log.SetFlags(0)

	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		log.Fatal(err)
	}
	if *traced {
		if err := runTraced(os.Stdout, casesHere(wanted)); err != nil {
			log.Fatal(err)
		}
		return
	}

	var r report
	if m.program != "" {
		if err := m.addTo(&r, strings.Fields(*cpus), *pattern); err != nil {
			log.Fatal(err)
		}
	}
	if *timed {
		if err := addTimes(&r, casesHere(wanted)); err != nil {
			log.Fatal(err)
		}
	}
	r.print(os.Stdout)
	if err := r.check(*least); err != nil {
		log.Fatal(err)
	}
}
