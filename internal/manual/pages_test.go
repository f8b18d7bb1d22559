package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	project = os.DirFS("../..")

	codeBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

// read returns the text of each file that matches one of the patterns.
func read(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		names, err := fs.Glob(project, pattern)
		check(t, err)
		for _, name := range names {
			text, err := fs.ReadFile(project, name)
			check(t, err)
			texts[name] = string(text)
		}
	}
	return texts
}

// anchors returns the names by which links can reach a page's headings.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := read(t, "*.md", "docs/*.md")
	for name, page := range pages {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			file, anchor, hasAnchor := strings.Cut(match[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(project, target); err != nil || hasAnchor && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, which is not there", name, match[1])
			}
		}
	}
}

// codeLines returns the lines of some Go without their spacing, which gofmt changes with their surroundings.
func codeLines(code string) (lines []string) {
	for line := range strings.Lines(code) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, strings.TrimPrefix(line, "import "))
		}
	}
	return lines
}

// The lines of each block must be in the page's test file, in order. Others may lie between them, to prepare and to check.
func TestGoCodeOfEachPageIsRun(t *testing.T) {
	for name, page := range read(t, "docs/*.md") {
		subject := strings.TrimSuffix(path.Base(name), ".md")
		t.Run(subject, func(t *testing.T) {
			file := "internal/manual/" + subject + "_test.go"
			tested := codeLines(read(t, file)[file])
			for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
				if block[1] != "go" || subject == "architecture" { // whose code is the engine's
					continue
				}
				rest := tested
				for _, line := range codeLines(block[2]) {
					at := slices.Index(rest, line)
					if at < 0 {
						t.Errorf("%s lacks this line, or has it out of order: %s", file, line)
						break
					}
					rest = rest[at+1:]
				}
			}
		})
	}
}
