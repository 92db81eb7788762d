package tune_test

import (
	"context"
	"fmt"
	"log"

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
