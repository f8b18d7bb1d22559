package main

import (
	"strings"
	"testing"
)

func TestEachInterpreterKeepsItsOwnLedger(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, 20); err != nil {
		t.Fatal(err)
	}
	if want := `[{"count": 19, "item": "apples"}, {"count": 1, "item": "pear"}]`; !strings.Contains(out.String(), want) {
		t.Errorf("output lacks %s:\n%s", want, &out)
	}
}
