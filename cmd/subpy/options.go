package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/loader"
)

const synopsis = "usage: subpy [option] ... [-c cmd | -m mod | file | -] [arg] ..."

const help = synopsis + `

Runs a Python 3.14 program: a file, a folder or zip file with a __main__.py, or standard input.

  -c cmd  run the program in a string
  -m mod  run a module as a script
  -b      warn about mixing bytes with str (-bb: raise errors)
  -B      write no .pyc files (PYTHONDONTWRITEBYTECODE)
  -E      ignore the PYTHON* variables
  -h      print this help
  -i      start a prompt after the program (PYTHONINSPECT)
  -I      isolate from the user's environment: -E, -P and -s
  -O      drop assertions (-OO: and docstrings) (PYTHONOPTIMIZE)
  -P      do not put the script's folder on sys.path (PYTHONSAFEPATH)
  -q      print no banner at the prompt
  -R      randomize the hashes of strings, whatever PYTHONHASHSEED says
  -s      leave out the user's site-packages (PYTHONNOUSERSITE)
  -S      do not import site
  -u      do not buffer stdout and stderr (PYTHONUNBUFFERED)
  -v      trace imports (PYTHONVERBOSE)
  -V      print the version
  -W arg  add a warning filter (PYTHONWARNINGS)
  -x      skip the script's first line
  -X opt  set an option: cpu_count=N, dev, frozen_modules=on|off, importtime,
          int_max_str_digits=N, pycache_prefix=DIR
  --check-hash-based-pycs default|always|never
          say which hash-based .pyc files are compared with their source

PYTHONPATH adds folders to sys.path. PYTHONHOME names another Python 3.14 installation,
whose standard library is used. VIRTUAL_ENV adds that environment's site-packages.
`

// A sourceKind says where the program comes from.
type sourceKind int

const (
	fromStdin sourceKind = iota
	fromFile
	fromText
	fromModule
)

// An invocation is what the command line and the environment ask for.
type invocation struct {
	config actor.Config
	kind   sourceKind
	source string // the file, text or module name
	plan   copyPlan

	skipsFirstLine, wantsHelp, wantsVersion, wantsRandomHashes bool
}

// maxFiles is far above the usual limit of a process, which then applies.
const maxFiles = 1 << 20

func parseInvocation(args []string) (*invocation, error) {
	inv := &invocation{config: actor.Config{
		Host:    host.Config{RealFS: true, Process: true, Subprocesses: true, Network: host.Network{Direct: true}, MaxFiles: maxFiles},
		IsMain:  true,
		Options: settings.Default(),
	}}
	inv.plan = takeCopyPlan()
	inv.config.Options.OrigArgv, inv.config.Host.Env = args, os.Environ()
	rest := args[1:]
	for len(rest) > 0 && inv.kind == fromStdin && len(rest[0]) > 1 && rest[0][0] == '-' {
		option := rest[0]
		if rest = rest[1:]; option == "--" {
			break
		}
		var err error
		if strings.HasPrefix(option, "--") {
			rest, err = inv.parseLong(option, rest)
		} else {
			rest, err = inv.parseShort(option[1:], rest)
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case inv.kind == fromText:
		rest = append([]string{"-c"}, rest...)
	case inv.kind == fromModule:
		rest = append([]string{"-m"}, rest...)
	case len(rest) > 0 && rest[0] != "-":
		inv.kind, inv.source = fromFile, rest[0]
	}
	inv.config.Options.Argv = rest
	return inv, nil
}

func (inv *invocation) parseLong(option string, rest []string) ([]string, error) {
	switch option {
	case "--help", "--help-all", "--help-env", "--help-xoptions":
		inv.wantsHelp = true
	case "--version":
		inv.wantsVersion = true
	case "--check-hash-based-pycs":
		if len(rest) == 0 {
			return nil, fmt.Errorf("Argument expected for the %s options", option)
		}
		check, ok := map[string]loader.HashCheck{"default": loader.CheckFlagged, "always": loader.CheckAlways, "never": loader.CheckNever}[rest[0]]
		if !ok {
			return nil, errors.New("--check-hash-based-pycs must be one of 'default', 'always', or 'never'")
		}
		inv.config.Imports.HashCheck = check
		return rest[1:], nil
	default:
		return nil, fmt.Errorf("Unknown option: %s", option)
	}
	return rest, nil
}

// parseShort reads a group of one-letter options, the last of which may take a value.
func (inv *invocation) parseShort(letters string, rest []string) ([]string, error) {
	for i, letter := range letters {
		if !strings.ContainsRune("cmWX", letter) {
			if !inv.setFlag(letter) {
				return nil, fmt.Errorf("Unknown option: -%c", letter)
			}
			continue
		}
		value := letters[i+1:]
		if value == "" {
			if len(rest) == 0 {
				return nil, fmt.Errorf("Argument expected for the -%c option", letter)
			}
			value, rest = rest[0], rest[1:]
		}
		inv.setValue(letter, value)
		break
	}
	return rest, nil
}

func (inv *invocation) setValue(letter rune, value string) {
	switch o := &inv.config.Options; letter {
	case 'c':
		inv.kind, inv.source = fromText, value
	case 'm':
		inv.kind, inv.source = fromModule, value
	case 'W':
		o.WarnOptions = append(o.WarnOptions, value)
	case 'X':
		o.XOptions = append(o.XOptions, value)
	}
}

func (inv *invocation) setFlag(letter rune) (known bool) {
	switch o := &inv.config.Options; letter {
	case 'b':
		o.BytesWarning++
	case 'B':
		o.DontWriteBytecode = true
	case 'd':
		o.Debug = true
	case 'E':
		o.IgnoreEnvironment = true
	case 'h', '?':
		inv.wantsHelp = true
	case 'i':
		o.Inspect, o.Interactive = true, true
	case 'I':
		o.Isolated, o.IgnoreEnvironment, o.SafePath, o.NoUserSite = true, true, true, true
	case 'O':
		o.Optimize++
	case 'P':
		o.SafePath = true
	case 'q':
		o.Quiet = true
	case 'R':
		inv.wantsRandomHashes = true
	case 's':
		o.NoUserSite = true
	case 'S':
		o.NoSite = true
	case 'u':
		o.Unbuffered = true
	case 'v':
		o.Verbose++
	case 'V':
		inv.wantsVersion = true
	case 'x':
		inv.skipsFirstLine = true
	case 't': // accepted and ignored, as by CPython
	default:
		return false
	}
	return true
}
