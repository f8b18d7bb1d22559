package actor

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Variable returns a variable of the interpreter's environment, unless -E hides it.
func (c *Config) Variable(name string) string {
	if c.Options.IgnoreEnvironment {
		return ""
	}
	for _, entry := range c.Host.Env {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

// level reads a variable that counts, as PYTHONVERBOSE does. Any text but a number is 1.
func (c *Config) level(name string) int {
	text := c.Variable(name)
	if n, err := strconv.Atoi(text); text == "" || err == nil && n >= 0 {
		return n
	}
	return 1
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

// ReadEnvironment completes the options as python does: from the PYTHON* variables, and from what the -X options imply.
func (c *Config) ReadEnvironment() error {
	o := &c.Options
	o.Optimize, o.Verbose = max(o.Optimize, c.level("PYTHONOPTIMIZE")), max(o.Verbose, c.level("PYTHONVERBOSE"))
	o.DontWriteBytecode = o.DontWriteBytecode || c.level("PYTHONDONTWRITEBYTECODE") > 0
	o.Debug = o.Debug || c.level("PYTHONDEBUG") > 0
	o.NoUserSite = o.NoUserSite || c.level("PYTHONNOUSERSITE") > 0
	o.Unbuffered = o.Unbuffered || c.level("PYTHONUNBUFFERED") > 0
	o.Inspect = o.Inspect || c.level("PYTHONINSPECT") > 0
	o.SafePath = o.SafePath || c.Variable("PYTHONSAFEPATH") != ""
	for _, pair := range optionVariables {
		if value := c.Variable(pair[0]); value != "" {
			o.ImpliedXOptions = append(o.ImpliedXOptions, pair[1]+"="+value)
		}
	}
	o.DevMode, c.Imports.Audit = o.XFlag("dev"), o.XFlag("auditimports")
	o.WarnOptions = c.warningFilters()
	for _, entry := range filepath.SplitList(c.Variable("PYTHONPATH")) {
		if entry, err := c.absolute(entry); err == nil {
			o.Path = append(o.Path, entry)
		}
	}
	c.Prefix = c.virtualEnvironment()
	return c.checkXOptions()
}

// absolute resolves a path against the interpreter's first working directory.
func (c *Config) absolute(name string) (string, error) {
	if path.IsAbs(name) || c.Host.RealFS && c.Host.Dir == "" {
		return filepath.Abs(name)
	}
	return path.Join(cmp.Or(c.Host.Dir, "/"), name), nil
}

// warningFilters returns sys.warnoptions, of which the last has priority.
func (c *Config) warningFilters() (filters []string) {
	o := &c.Options
	if o.DevMode {
		filters = append(filters, "default")
	}
	filters = slices.AppendSeq(filters, strings.FieldsFuncSeq(c.Variable("PYTHONWARNINGS"), func(r rune) bool { return r == ',' }))
	filters = append(filters, o.WarnOptions...)
	if o.BytesWarning > 0 {
		filters = append(filters, [...]string{"default", "error"}[min(o.BytesWarning, 2)-1]+"::BytesWarning")
	}
	return filters
}

func (c *Config) checkXOptions() (err error) {
	o := &c.Options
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

// virtualEnvironment returns the one that holds the executable, or else the active one, or "".
func (c *Config) virtualEnvironment() string {
	if !c.Host.RealFS {
		return ""
	}
	var candidates []string
	if bin := filepath.Dir(c.Options.Executable); c.Options.Executable != "" {
		candidates = []string{bin, filepath.Dir(bin)}
	}
	for _, dir := range append(candidates, c.Variable("VIRTUAL_ENV")) {
		if _, err := os.Stat(filepath.Join(dir, "pyvenv.cfg")); dir != "" && err == nil {
			dir, _ = filepath.Abs(dir) // as site makes it, which warns of any other spelling
			return dir
		}
	}
	return ""
}
