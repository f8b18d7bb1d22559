package main

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
)

// The file has a line for each tool with its flags, and for the options and native modules of the command. Words are
// only ever added to it.
func TestReleasedFlagsAndModulesAreKept(t *testing.T) {
	text, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		subject, list, _ := strings.Cut(line, ":")
		for _, word := range strings.Fields(list) {
			if !isOffered(subject, word) {
				t.Errorf("%s: %s was released, and is gone", subject, word)
			}
		}
	}
}

func isOffered(subject, word string) bool {
	switch subject {
	case "options":
		name, value, hasValue := strings.Cut(word, "=")
		args := []string{"subpy", name}
		if hasValue {
			args = append(args, value)
		}
		_, err := parseInvocation(args)
		return err == nil
	case "modules":
		return slices.ContainsFunc(modules.All(), func(def *object.ModuleDef) bool { return def.Name == word })
	}
	flags := flag.NewFlagSet(subject, flag.ContinueOnError)
	if i := slices.IndexFunc(subcommands, func(c subcommand) bool { return c.name == subject }); i >= 0 {
		subcommands[i].define(flags)
	}
	return flags.Lookup(word) != nil
}
