package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const (
	seedVariable = "PYTHONHASHSEED"
	// hiddenPrefix hides that variable from the start-up of a process, but not from its program.
	hiddenPrefix = "SUBPY_HIDDEN_"
)

// settleHashSeed makes -R, -E and -I overrule PYTHONHASHSEED. The key of string hashes is
// chosen before the options are read, so for that the process must start again.
func (inv *invocation) settleHashSeed() error {
	env := inv.config.Host.Env
	rename := func(from, to string) {
		if i := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, from+"=") }); i >= 0 {
			env[i] = to + env[i][len(from):]
		}
	}
	seed, err := strconv.ParseUint(os.Getenv(seedVariable), 10, 32)
	switch {
	case err != nil:
		rename(hiddenPrefix+seedVariable, seedVariable)
		return nil
	case !inv.wantsRandomHashes && !inv.config.Options.IgnoreEnvironment:
		inv.config.Options.NoHashRandomization = seed == 0
		return nil
	}
	rename(seedVariable, hiddenPrefix+seedVariable)
	self, err := os.Executable()
	if err == nil {
		err = syscall.Exec(self, os.Args, env)
	}
	return fmt.Errorf("cannot start again without %s: %w", seedVariable, err)
}
