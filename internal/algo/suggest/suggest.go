// Package suggest finds the name that a misspelt one was probably meant to be.
package suggest

import "strings"

// An edit costs more than a change of case.
const (
	editCost = 2
	caseCost = 1

	maxCandidates = 750
	maxLength     = 40
)

// Closest returns the candidate nearest to name, or "" if each differs in more than about a third of its bytes.
func Closest(name string, candidates []string) string {
	if len(candidates) >= maxCandidates {
		return ""
	}
	closest, least := "", 1<<30
	for _, candidate := range candidates {
		allowed := min((len(name)+len(candidate)+3)*editCost/6, least-1)
		if d, ok := distance(name, candidate); ok && d > 0 && d <= allowed {
			closest, least = candidate, d
		}
	}
	return closest
}

// distance is the Levenshtein distance. It gives up if the parts that differ are long.
func distance(a, b string) (int, bool) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) > maxLength || len(b) > maxLength {
		return 0, false
	}
	var row [maxLength + 1]int
	for j := range len(b) + 1 {
		row[j] = j * editCost
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += editCost
		for j := range len(b) {
			substitute := diagonal + substitutionCost(a[i:i+1], b[j:j+1])
			diagonal = row[j+1]
			row[j+1] = min(substitute, diagonal+editCost, row[j]+editCost)
		}
	}
	return row[len(b)], true
}

func substitutionCost(a, b string) int {
	switch {
	case a == b:
		return 0
	case a[0] < 0x80 && strings.EqualFold(a, b):
		return caseCost
	}
	return editCost
}
