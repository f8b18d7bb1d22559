package manual

import (
	"testing"

	"github.com/subpy/subpy/stdlib"
	"github.com/subpy/subpy/stress"
)

func TestImportsDoNotRace(t *testing.T) {
	const schedules = 20
	t.Chdir("testdata/stress")
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	report, err := stress.Explore(t.Context(), stress.Config{
		Stdlib:    lib,
		Path:      []string{"python"}, // the folder that holds the package
		Modules:   []string{"shop"},
		Schedules: schedules,
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		t.Error(finding) // prints as above
	}
	want(t, report.Schedules, schedules)
}
