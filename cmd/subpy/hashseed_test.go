package main

import "testing"

func TestOptionsOverruleTheHashSeed(t *testing.T) {
	run := func(option, code string) string {
		return call{env: []string{"PYTHONHASHSEED=0"}, args: []string{option, "-c", code}}.run(t).stdout
	}
	for option, want := range map[string]string{"-B": "0 0\n", "-R": "1 0\n", "-E": "1 0\n"} {
		if got := run(option, "import os, sys; print(sys.flags.hash_randomization, os.environ['PYTHONHASHSEED'])"); got != want {
			t.Errorf("with %s the flag and the variable are %q, want %q", option, got, want)
		}
		first := run(option, "print(hash('a'))")
		if isFixed := run(option, "print(hash('a'))") == first; isFixed != (option == "-B") {
			t.Errorf("with %s hashes are fixed: %v", option, isFixed)
		}
	}
}
