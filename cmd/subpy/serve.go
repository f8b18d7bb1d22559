package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"strings"

	"github.com/subpy/subpy/cmd/subpy/internal/serve"
)

func defineServe(flags *flag.FlagSet) func([]string) error {
	command := serve.Define(flags)
	return func(args []string) error {
		if len(args) != 1 || !isApplicationName(args[0]) {
			return usageError{errors.New("expected one MODULE:APP, such as shop.web:app")}
		}
		if err := command.Configure(args[0]); err != nil {
			return usageError{err}
		}
		inv, err := parseInvocation(os.Args[:1])
		if err != nil {
			return err
		}
		library, err := inv.library()
		if err != nil {
			return err
		}
		return command.Run(context.Background(), library, executable(os.Args[0]))
	}
}

func isApplicationName(text string) bool {
	module, name, _ := strings.Cut(text, ":")
	return isModuleName(module) && name != ""
}
