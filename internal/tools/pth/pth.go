// Package pth reads the .pth files of a site-packages folder as module site does, but runs none of their code.
package pth

import (
	"os"
	"path/filepath"
	"strings"
)

// Files returns the .pth files of a folder, in the order in which they apply.
func Files(folder string) (files []string) {
	entries, _ := os.ReadDir(folder) // site, too, ignores what it cannot read
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".pth" && name[0] != '.' {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return files
}

// Read returns the entries that a file adds to the search path, and its lines of code.
func Read(file string) (entries, code []string) {
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		switch line = strings.TrimRight(line, " \t\r\n"); {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "import\t"):
			code = append(code, line)
		default:
			if !filepath.IsAbs(line) {
				line = filepath.Join(filepath.Dir(file), line)
			}
			if _, err := os.Stat(line); err == nil {
				entries = append(entries, filepath.Clean(line))
			}
		}
	}
	return entries, code
}
