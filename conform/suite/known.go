package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A group is a file in the folder known: some modules that are scored together, and their known failures.
//
//	modules: test_a test_b     run always
//	slow: test_c               left out by -quick
//
//	# The reason for the failures below.
//	test.test_a.Class.test_name
//	test.test_b.Class.*
type group struct {
	name          string
	modules, slow []string
	failures      []string
}

func readGroups(dir string) (groups []group, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.txt"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: %w", dir, fs.ErrNotExist)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		g, err := parseGroup(strings.TrimSuffix(filepath.Base(path), ".txt"), string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		groups = append(groups, g)
	}
	return groups, nil
}

func parseGroup(name, text string) (group, error) {
	g := group{name: name}
	hasReason := false
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
			hasReason = false
		case words[0] == "#":
			hasReason = true
		case words[0] == "modules:":
			g.modules = append(g.modules, words[1:]...)
		case words[0] == "slow:":
			g.slow = append(g.slow, words[1:]...)
		case !hasReason:
			return g, fmt.Errorf("%s has no reason above it", words[0])
		default:
			g.failures = append(g.failures, strings.TrimSpace(line))
		}
	}
	return g, nil
}

func (g group) expectsFailure(id string) bool {
	for _, failure := range g.failures {
		if prefix, isPattern := strings.CutSuffix(failure, "*"); id == failure || isPattern && strings.HasPrefix(id, prefix) {
			return true
		}
	}
	return false
}
