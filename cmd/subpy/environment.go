package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/stdlib"
)

// variable returns an environment variable, unless -E hides it.
func (inv *invocation) variable(name string) string {
	if inv.config.Options.IgnoreEnvironment {
		return ""
	}
	return os.Getenv(name)
}

// level reads a variable that counts, as PYTHONVERBOSE does. Any text but a number is 1.
func (inv *invocation) level(name string) int {
	text := inv.variable(name)
	if n, err := strconv.Atoi(text); text == "" || err == nil && n >= 0 {
		return n
	}
	return 1
}

// A folder is a standard library on disk.
type folder struct {
	fs.FS
	dir string
}

func (f folder) Dir() string { return f.dir }

// A diskLibrary is a standard library that knows its folder.
type diskLibrary interface {
	fs.FS
	Dir() string
}

func (inv *invocation) library() (diskLibrary, error) {
	home, _, _ := strings.Cut(inv.variable("PYTHONHOME"), ":")
	if home == "" {
		lib, err := stdlib.Load()
		if err != nil {
			return nil, fmt.Errorf("%w\nMake that folder writable, or set PYTHONHOME to an installation of Python 3.14.", err)
		}
		return lib, nil
	}
	dir, err := filepath.Abs(filepath.Join(home, "lib", "python3.14"))
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("PYTHONHOME has no standard library of Python 3.14, which is required: %w", err)
	}
	return folder{os.DirFS(dir), dir}, nil
}

// optionVariables stand for -X options, which take precedence.
var optionVariables = [...][2]string{
	{"PYTHONDEVMODE", "dev"},
	{"PYTHON_CPU_COUNT", "cpu_count"},
	{"PYTHON_FROZEN_MODULES", "frozen_modules"},
	{"PYTHONINTMAXSTRDIGITS", "int_max_str_digits"},
	{"PYTHONNODEBUGRANGES", "no_debug_ranges"},
	{"PYTHONPROFILEIMPORTTIME", "importtime"},
	{"PYTHONPYCACHEPREFIX", "pycache_prefix"},
	{"PYTHONWARNDEFAULTENCODING", "warn_default_encoding"},
}

func (inv *invocation) readEnvironment() error {
	o := &inv.config.Options
	inv.config.Host.Env = os.Environ()
	o.Optimize, o.Verbose = max(o.Optimize, inv.level("PYTHONOPTIMIZE")), max(o.Verbose, inv.level("PYTHONVERBOSE"))
	o.DontWriteBytecode = o.DontWriteBytecode || inv.level("PYTHONDONTWRITEBYTECODE") > 0
	o.NoUserSite = o.NoUserSite || inv.level("PYTHONNOUSERSITE") > 0
	o.Unbuffered = o.Unbuffered || inv.level("PYTHONUNBUFFERED") > 0
	o.Inspect = o.Inspect || inv.level("PYTHONINSPECT") > 0
	o.SafePath = o.SafePath || inv.variable("PYTHONSAFEPATH") != ""
	for _, pair := range optionVariables {
		if value := inv.variable(pair[0]); value != "" {
			o.ImpliedXOptions = append(o.ImpliedXOptions, pair[1]+"="+value)
		}
	}
	o.DevMode = o.XFlag("dev")
	o.WarnOptions = inv.warningFilters()
	for _, entry := range filepath.SplitList(inv.variable("PYTHONPATH")) {
		if entry, err := filepath.Abs(entry); err == nil {
			o.Path = append(o.Path, entry)
		}
	}
	o.Executable = executable(o.OrigArgv[0])
	inv.prefix = inv.virtualEnvironment()
	return inv.checkXOptions()
}

// warningFilters returns sys.warnoptions, of which the last has priority.
func (inv *invocation) warningFilters() (filters []string) {
	o := &inv.config.Options
	if o.DevMode {
		filters = append(filters, "default")
	}
	filters = slices.AppendSeq(filters, strings.FieldsFuncSeq(inv.variable("PYTHONWARNINGS"), func(r rune) bool { return r == ',' }))
	filters = append(filters, o.WarnOptions...)
	if o.BytesWarning > 0 {
		filters = append(filters, [...]string{"default", "error"}[min(o.BytesWarning, 2)-1]+"::BytesWarning")
	}
	return filters
}

func (inv *invocation) checkXOptions() (err error) {
	o := &inv.config.Options
	if value, _ := o.XOption("frozen_modules"); value != "" && value != "on" && value != "off" {
		return errors.New(`bad value for option -X frozen_modules (expected "on" or "off")`)
	}
	if value, ok := o.XOption("cpu_count"); ok && value != "default" {
		if count, err := strconv.Atoi(value); err != nil || count < 1 {
			return errors.New("-X cpu_count=n option: n is missing or an invalid number, n must be greater than 0")
		}
	}
	if value, ok := o.XOption("int_max_str_digits"); ok {
		if o.IntMaxStrDigits, err = strconv.Atoi(value); err != nil || o.IntMaxStrDigits != 0 && o.IntMaxStrDigits < 640 {
			return errors.New("-X int_max_str_digits: invalid limit; must be >= 640 or 0 for unlimited")
		}
	}
	return nil
}

// executable returns the path that the command was run by. Links stay, since a virtual environment is one.
func executable(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		path, _ = os.Executable()
	}
	path, _ = filepath.Abs(path)
	return path
}

// virtualEnvironment returns the one that holds the executable, or else the active one, or "".
func (inv *invocation) virtualEnvironment() string {
	bin := filepath.Dir(inv.config.Options.Executable)
	for _, dir := range [...]string{bin, filepath.Dir(bin), inv.variable("VIRTUAL_ENV")} {
		if _, err := os.Stat(filepath.Join(dir, "pyvenv.cfg")); dir != "" && err == nil {
			return dir
		}
	}
	return ""
}
