// Tuned shows how a program of your own carries tuning profiles, since go
// generate does not run in dependencies. In your module, first run
//
//	go get -tool github.com/lanesort/lanesort/cmd/lanesort
//
// and then go generate, on each kind of machine that the program will run on.
// The manual's page on tuning has the steps for a cluster.
package main

import (
	"embed"
	"fmt"
	"log"

	"github.com/lanesort/lanesort/sortkernels"
)

//go:generate go tool lanesort tune --quick -o profiles/

//go:embed profiles
var profiles embed.FS

func main() {
	if err := sortkernels.UseProfiles(profiles); err != nil {
		log.Print(err) // on another CPU: sorts still work, with that CPU's defaults
	}
	keys := []float64{2.5, -1, 7}
	sortkernels.Sort(keys)
	fmt.Println(keys, sortkernels.Explain[float64](1e6, false))
}
