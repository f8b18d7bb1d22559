package manual

import (
	"strings"
	"testing"
)

func TestOnlyAnUnreleasedUpgradeStepExcusesABreak(t *testing.T) {
	changelog := strings.ReplaceAll(`# Changelog

## Unreleased

### Pools

- **Upgrade:** 'First' is gone, and so is
  'Wrapped'.
- 'Mentioned' is faster.

## An earlier release

- **Upgrade:** 'Old' has changed.
`, "'", "`")
	for name, want := range map[string]bool{"First": true, "Wrapped": true, "Fir": false, "Mentioned": false, "Old": false} {
		if got := HasUpgradeStep(changelog, name); got != want {
			t.Errorf("HasUpgradeStep(%s) = %v, want %v", name, got, want)
		}
	}
}
