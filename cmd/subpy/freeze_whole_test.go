package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

type tree map[string]string

// freezeMain freezes src/main.py with the packages in site. In the files, ROOT stands for their folder.
func freezeMain(t *testing.T, files tree, options ...string) (outcome, *loader.Archive) {
	t.Helper()
	root, written := t.TempDir(), fstest.MapFS{"site": {Mode: fs.ModeDir}}
	for name, text := range files {
		written[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "ROOT", root))}
	}
	if err := os.CopyFS(root, written); err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(root, "app.zip")
	got := subpy(append([]string{"freeze", "-o", name, "--strict", "--path", root + "/src", "--path", root + "/site", "main"}, options...)...).run(t)
	if got.status != 0 {
		return got, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := loader.OpenArchive(data)
	if err != nil {
		t.Fatal(err)
	}
	return got, archive
}

// expectHello imports main in an interpreter with no rights, and checks its ANSWER.
func expectHello(t *testing.T, c runtime.Config) {
	t.Helper()
	rt, err := runtime.New(c)
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	in, err := rt.NewInterpreter(t.Context(), interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := interp.Eval[string](t.Context(), in, "__import__('main').ANSWER"); got != "hello" {
		t.Errorf("got %q, %v", got, err)
	}
}

const (
	hello       = "ANSWER = 'hello'\n"
	summary     = "from importlib.metadata import metadata\nANSWER = metadata('greet')['Summary']\n"
	information = "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\nSummary: hello\n"
	fromGreet   = "from greet import ANSWER\n"
	// computed imports a name that is no constant.
	computed = "import importlib\nANSWER = importlib.import_module(''.join(NAME)).ANSWER\n"
)

var frozenApplications = map[string]tree{
	"submodule by a computed name": {
		"src/main.py": fromGreet, "site/greet/backends/plain.py": hello,
		"site/greet/__init__.py": "NAME = ['greet.backends.', 'plain']\n" + computed,
	},
	"module that a setting names": {
		"src/main.py": "NAME = ('other.greet',)\n" + computed, "src/other/greet.py": hello,
	},
	"second package of a distribution": {
		"src/main.py": fromGreet, "site/greet.py": "NAME = ['_gr', 'eet']\n" + computed, "site/_greet/__init__.py": hello,
		"site/greet-1.0.dist-info/RECORD": "greet.py,,\n_greet/__init__.py,,\n../../bin/greet,,\n",
	},
	"required distribution": {
		"src/main.py": fromGreet, "site/greet.py": "NAME = ['wor', 'ds']\n" + computed, "site/words.py": hello,
		"site/greet-1.0.dist-info/METADATA": information + "Requires-Dist: Many-Words>=1\n", "site/many_words-2.dist-info/RECORD": "words.py,,\n",
	},
	"plug-in": {
		"src/main.py":   "from importlib.metadata import entry_points\nANSWER, = [e.load() for e in entry_points(group='app.words')]\n",
		"site/greet.py": hello, "site/greet-1.0.dist-info/METADATA": information,
		"site/greet-1.0.dist-info/entry_points.txt": "[app.words]\ngreet = greet:ANSWER\n",
	},
	"egg-info folder": {
		"src/main.py": "from hi import ANSWER\n", "site/hi/__init__.py": summary,
		"site/greet-1.0.egg-info/PKG-INFO": information, "site/greet-1.0.egg-info/top_level.txt": "hi\n",
	},
	"egg-info file": {"src/main.py": fromGreet, "site/greet.py": summary, "site/greet-1.0.egg-info": information},
	"editable folder": {
		"src/main.py": "from hi import ANSWER\n", "checkout/hi/__init__.py": summary, "site/greet.pth": "ROOT/checkout\n",
		"site/greet-1.0.dist-info/METADATA": information, "site/greet-1.0.dist-info/RECORD": "greet.pth,,\n",
	},
	"editable finder": {
		"src/main.py": "from firm.hi import ANSWER\n", "checkout/lib/__init__.py": summary,
		"site/__editable__.greet.pth":       "import __editable___greet_finder; __editable___greet_finder.install()\n",
		"site/__editable___greet_finder.py": "MAPPING: dict[str, str] = {'firm.hi': 'ROOT/checkout/lib'}\n",
		"site/greet-1.0.dist-info/METADATA": information,
		"site/greet-1.0.dist-info/RECORD":   "__editable__.greet.pth,,\n__editable___greet_finder.py,,\n",
	},
	"plug-ins found by their files": {
		"src/main.py": fromGreet, "src/greet/plugins/plain.py": hello,
		"src/greet/__init__.py": "import pathlib\nfile, = pathlib.Path(__file__).parent.glob('plugins/*.py')\nNAME = ['greet.plugins.', file.stem]\n" + computed,
	},
	"data of every kind": {
		"src/main.py":                    "import greet, pathlib\nANSWER = ''.join((pathlib.Path(__file__).parent / name).read_text()[:1] for name in greet.FILES)\n",
		"site/greet/__init__.py":         "FILES = 'greet/new-app/__init__.py greet/bad.py greet/scripts/env.py greet/a.pyi greet.data/.x templates/a'.split()\n",
		"site/greet/new-app/__init__.py": "h", "site/greet/bad.py": "e!", "site/greet/scripts/env.py": "l",
		"site/greet/a.pyi": "l", "site/greet.data/.x": "", "src/templates/a": "o",
		"site/greet-1.0.dist-info/RECORD": "greet/__init__.py,,\ngreet/bad.py,,\ngreet/a.pyi,,\ngreet.data/.x,,\n",
	},
	"optional imports of a distribution": {
		"src/main.py": fromGreet, "site/greet/database.py": "import absent\n", "site/greet/old.py": "print 'old'\n",
		"site/greet/__init__.py":  hello + "try:\n import absent\nexcept ImportError:\n pass\nif not ANSWER:\n import absent\ndef f():\n import absent\n",
		"site/greet-1.0.egg-info": information,
	},
}

func TestFrozenApplicationHasWhatNoImportStatementNames(t *testing.T) {
	library, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	for name, files := range frozenApplications {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, archive := freezeMain(t, files, "--stdlib=none")
			if archive == nil {
				t.Fatal(got.stderr)
			}
			expectHello(t, runtime.Config{Archive: archive, Stdlib: library})
		})
	}
}

func TestFrozenApplicationHasTheWholeLibraryAndTheTimeZones(t *testing.T) {
	t.Parallel()
	got, archive := freezeMain(t, tree{"src/main.py": `
import datetime, importlib
paris = importlib.import_module("zone" + "info".lower()).ZoneInfo("Europe/Paris")
assert datetime.datetime(2024, 7, 1, tzinfo=paris).tzname() == "CEST"
` + hello})
	if archive == nil {
		t.Fatal(got.stderr)
	}
	expectHello(t, runtime.Config{Archive: archive})
}

func TestStrictFreezeRefusesWhatWouldFailToImport(t *testing.T) {
	for want, files := range map[string]tree{
		"greet.plugin imports absent": {"src/main.py": fromGreet, "src/greet/__init__.py": "", "src/greet/plugin.py": "import absent"},
		"plugin.py:1: invalid syntax": {"src/main.py": fromGreet, "src/greet/__init__.py": "", "src/greet/plugin.py": "def f(:"},
		"greet.core imports absent": {
			"src/main.py": fromGreet, "site/greet/__init__.py": "from . import core", "site/greet/core.py": "import absent",
			"site/greet-1.0.egg-info": information,
		},
	} {
		if got, archive := freezeMain(t, files, "--stdlib=none"); archive != nil || !strings.Contains(got.stderr, want) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestWholePackagesLeaveOutWhatIsHiddenExcludedOrUnrelated(t *testing.T) {
	got, archive := freezeMain(t, tree{
		"src/main.py": fromGreet + "FOLDER = 'private'", "src/private/key.txt": "", "src/unused.py": "", "src/key.txt": "",
		"src/greet/__init__.py": "", "src/greet/.env": "", "src/greet/debug.py": "", "src/greet/tests/__init__.py": "", "src/greet/tests/a.txt": "",
	}, "--stdlib=none", "--exclude=greet.tests", "--exclude=greet.debug")
	if archive == nil {
		t.Fatal(got.stderr)
	}
	top, _ := fs.Glob(archive, "app/*")
	below, _ := fs.Glob(archive, "app/greet/*")
	if got, want := strings.Join(append(top, below...), " "), "app/greet app/main.pyc app/greet/__init__.pyc"; got != want {
		t.Errorf("the archive has %s, want %s", got, want)
	}
}

func TestFrozenProgramsPrintWhatCPythonDoes(t *testing.T) {
	eachScript(t, plainly.compareOutput, "freeze")
}
