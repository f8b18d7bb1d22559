package freeze

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/subpy/subpy/internal/tools/pth"
)

// links are what .pth files add to the modules of a folder. That is how a distribution is installed as editable.
type links struct {
	folders []string // join the path
	finders []string // modules that a .pth file imports, and that map names
	mapped  []mapping
}

// A mapping says where an import hook finds a module.
type mapping struct {
	module string
	stem   string // the package's folder, or the module's file without its suffix
}

var (
	firstImport = regexp.MustCompile(`^import\s+(\w+)`)
	// setuptools writes 'name': '/path' in a dict, and the package editables writes map_module('name', '/path').
	nameAndPath = regexp.MustCompile(`['"]([\pL\pN_.]+)['"]\s*[:,]\s*(?:'(/[^'\\]*)'|"(/[^"\\]*)")`)
)

func (l *links) readFolder(folder string) {
	for _, file := range pth.Files(folder) {
		l.read(file)
	}
}

func (l *links) read(file string) {
	folders, code := pth.Read(file)
	l.folders = append(l.folders, folders...)
	for _, line := range code {
		if match := firstImport.FindStringSubmatch(line); match != nil {
			l.readFinder(match[1], filepath.Join(filepath.Dir(file), match[1]+".py"))
		}
	}
}

func (l *links) readFinder(name, file string) {
	source, _ := os.ReadFile(file) // a module from elsewhere is no finder for an editable distribution
	for _, match := range nameAndPath.FindAllStringSubmatch(string(source), -1) {
		stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Clean(match[2]+match[3]), ".py"), "/__init__")
		if exists(stem) || exists(stem+".py") {
			l.finders, l.mapped = append(l.finders, name), append(l.mapped, mapping{match[1], stem})
		}
	}
}
