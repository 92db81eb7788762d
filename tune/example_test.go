package tune_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/lanesort/lanesort/sortkernels"
	"github.com/lanesort/lanesort/tune"
)

func ExampleRun() {
	result, err := tune.Run(context.Background(), tune.Quick())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result) // what changed, and the gain
	if err := result.Save(result.Profile.FileName()); err != nil {
		log.Fatal(err)
	}
}

// A program tunes on its own keys, and uses the profile at once.
func ExampleKeys() {
	keys := make([]float64, 1<<20)
	for i := range keys {
		keys[i] = rand.ExpFloat64()
	}
	result, err := tune.Run(context.Background(), tune.Keys(keys), tune.Quick())
	if err != nil {
		log.Fatal(err)
	}
	profile, err := json.Marshal(result.Profile)
	if err != nil {
		log.Fatal(err)
	}
	if err := sortkernels.UseProfile(profile); err != nil {
		log.Fatal(err)
	}
	sortkernels.Sort(keys)
}
