package sortkernels

import (
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

func TestEveryKernelIsTestedOrSkipped(t *testing.T) {
	for _, k := range recipe.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			if !slices.Contains(Kernels(), k.Name) {
				t.Skipf("needs %s, and only %s is available", k.Target, engine.Here().Target)
			}
			if got := Explain[int](1000, true, WithKernel(k.Name)); got.Kernel != k.Name {
				t.Errorf("forcing it gives %+v", got)
			}
		})
	}
}

func TestCheckNamesWhatIsPassedOver(t *testing.T) {
	if err := Check(WithKernel("bogo")); err == nil || !strings.Contains(err.Error(), `"bogo"`) {
		t.Errorf("Check gives %v", err)
	}
}
