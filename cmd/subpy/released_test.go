package main

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/manual"
	"github.com/subpy/subpy/internal/modules"
)

// The file lists what the last release's docs offer: each tool's flags, the command's options, and the native modules
// that programs import by name.
func TestReleasedFlagsAndModulesAreKeptOrHaveAnUpgradeStep(t *testing.T) {
	text, listErr := os.ReadFile("testdata/released.txt")
	changelog, logErr := os.ReadFile("../../CHANGELOG.md")
	if err := errors.Join(listErr, logErr); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		subject, list, _ := strings.Cut(line, ":")
		for _, word := range strings.Fields(list) {
			if name := asWritten(subject, word); !isOffered(subject, word) && !manual.HasUpgradeStep(string(changelog), name) {
				t.Errorf("`%s` is gone, with no upgrade step in CHANGELOG.md", name)
			}
		}
	}
}

// asWritten returns the name that an upgrade step must give.
func asWritten(subject, word string) string {
	switch name, _, _ := strings.Cut(word, "="); {
	case subject == "modules":
		return name
	case subject == "options":
		return "subpy " + name
	case len(name) == 1 || name == "OO":
		return "subpy " + subject + " -" + name
	}
	return "subpy " + subject + " --" + word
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
