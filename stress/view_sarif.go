package stress

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type sarif = map[string]any

var kindDescriptions = []struct {
	kind Kind
	text string
}{
	{Deadlock, "Threads wait for ever, or a _DeadlockError reaches the program."},
	{Partial, "Using a half-initialised module raises an exception."},
	{Error, "A race raises an exception that no serial order raises."},
	{Serial, "The imports fail one after another, with no race."},
	{Invariant, "The import system breaks a promise of its own."},
}

// WriteSARIF writes the findings in SARIF 2.1.0, for code scanning. Those in the baseline are marked as suppressed.
func (v View) WriteSARIF(w io.Writer) error {
	rules, results, notes := []sarif{}, []sarif{}, []sarif{}
	for _, k := range kindDescriptions {
		rules = append(rules, sarif{"id": k.kind, "shortDescription": sarifText(k.text)})
	}
	for i, f := range slices.Concat(v.Report.Findings, v.Report.Accepted) {
		result := v.sarifResult(f)
		if results = append(results, result); i >= len(v.Report.Findings) {
			result["suppressions"] = []sarif{{"kind": "external", "justification": "It is in the baseline."}}
		}
	}
	for _, r := range v.remarks() {
		notes = append(notes, sarif{"level": "note", "message": sarifText(strings.Join(append([]string{r.Title + ": " + r.Text}, r.Items...), "\n"))})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarif{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []sarif{{
			"tool":        sarif{"driver": sarif{"name": "subpy stress", "rules": rules}},
			"invocations": []sarif{{"executionSuccessful": true, "toolExecutionNotifications": notes}},
			"results":     results,
		}},
	})
}

// sarifText escapes what SARIF would take for a link or a placeholder.
func sarifText(text string) sarif {
	return sarif{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text)}
}

func (v View) sarifResult(f Finding) sarif {
	var places []Location
	var captions []string
	add := func(at Location, caption string) {
		if filepath.IsAbs(at.File) && at.Line > 0 {
			places, captions = append(places, at), append(captions, caption)
		}
	}
	for _, t := range f.Threads {
		add(t.At, t.Name)
	}
	if f.Change != nil {
		add(f.Change.At, f.Change.Thread+" "+f.Change.Did)
	}
	result := sarif{
		"ruleId": f.Kind, "level": "error", "partialFingerprints": sarif{"subpyStressCause/v1": f.ID},
		"message": sarifText(f.Message + "\nCause: " + f.Cause + ".\n" + f.Fix),
	}
	if len(places) == 0 {
		return result
	}
	// A reviewer can only act on a file of the project.
	main := max(slices.IndexFunc(places, func(at Location) bool { return v.relative(at.File) != "" }), 0)
	related := []sarif{}
	for i, at := range places {
		if i != main {
			related = append(related, sarif{"id": i, "physicalLocation": v.sarifPlace(at), "message": sarifText(captions[i])})
		}
	}
	result["locations"], result["relatedLocations"] = []sarif{{"physicalLocation": v.sarifPlace(places[main])}}, related
	return result
}

func (v View) sarifPlace(at Location) sarif {
	address := url.URL{Path: cmp.Or(v.relative(at.File), at.File)}
	if filepath.IsAbs(address.Path) {
		address.Scheme = "file"
	}
	return sarif{"artifactLocation": sarif{"uri": address.String()}, "region": sarif{"startLine": at.Line}}
}
