package main

import (
	"slices"
	"testing"
)

func TestGroupListsModulesAndFailures(t *testing.T) {
	g, err := parseGroup("g", "modules: a b\nslow: c\n\n# A reason.\ntest.a.T.test_one\ntest.b.T.*\n")
	if err != nil || !slices.Equal(g.modules, []string{"a", "b"}) || !slices.Equal(g.slow, []string{"c"}) {
		t.Fatalf("got %+v, %v", g, err)
	}
	for id, want := range map[string]bool{"test.a.T.test_one": true, "test.a.T.test_one_more": false, "test.b.T.test_any": true} {
		if got := g.expectsFailure(id); got != want {
			t.Errorf("expectsFailure(%s) = %v", id, got)
		}
	}
}

func TestFailureNeedsAReason(t *testing.T) {
	if _, err := parseGroup("g", "# A reason.\n\ntest.a.T.test_one\n"); err == nil {
		t.Error("a failure with no reason was accepted")
	}
}

func TestKnownGroupsParse(t *testing.T) {
	if _, err := readGroups("known"); err != nil {
		t.Error(err)
	}
}
