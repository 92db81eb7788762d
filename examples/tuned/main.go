// Tuned shows how a program of your own carries a tuning profile, since go
// generate does not run in dependencies. In your module, first run
//
//	go get -tool github.com/lanesort/lanesort/cmd/lanesort
//
// and then go generate, on the kind of machine that the program will run on.
package main

import (
	_ "embed"
	"fmt"
	"log"

	"github.com/lanesort/lanesort/sortkernels"
)

//go:generate go tool lanesort tune --quick -o lanesort.json

//go:embed lanesort.json
var profile []byte

func main() {
	if err := sortkernels.UseProfile(profile); err != nil {
		log.Print(err) // on another CPU: sorts still work, with that CPU's defaults
	}
	keys := []float64{2.5, -1, 7}
	sortkernels.Sort(keys)
	fmt.Println(keys, sortkernels.Explain[float64](1e6, false))
}
