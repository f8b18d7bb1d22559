package manual

import (
	"regexp"
	"strings"
)

// upgradeStep matches an item of the changelog, with its indented lines.
var upgradeStep = regexp.MustCompile(`(?m)^- \*\*Upgrade:\*\*.*(\n  .*)*`)

// HasUpgradeStep reports whether the changelog's section "Unreleased" has an upgrade step that gives name in backquotes.
// The steps of earlier releases excuse no new break.
func HasUpgradeStep(changelog, name string) bool {
	_, section, _ := strings.Cut(changelog, "\n## Unreleased\n")
	section, _, _ = strings.Cut(section, "\n## ")
	return strings.Contains(strings.Join(upgradeStep.FindAllString(section, -1), "\n"), "`"+name+"`")
}
