package stress

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

const (
	baselineFormat  = "subpy stress baseline"
	baselineVersion = 1
)

// A Baseline is a list of accepted findings, which a search reports apart from the others. Its file format is
// JSON with a version number: write it with [encoding/json.Marshal], and read it with [ParseBaseline].
type Baseline struct{ file baselineFile }

type baselineFile struct {
	Format   string          `json:"format"`
	Version  int             `json:"version"`
	Accepted []acceptedCause `json:"accepted"`
}

// An acceptedCause is known by its ID. The words are for whoever reviews the file.
type acceptedCause struct {
	ID    string `json:"id"`
	Cause string `json:"cause"`
}

// With returns a baseline that also accepts some findings. b may be nil.
func (b *Baseline) With(findings ...Finding) *Baseline {
	file := baselineFile{baselineFormat, baselineVersion, []acceptedCause{}}
	if b != nil {
		file.Accepted = append(file.Accepted, b.file.Accepted...)
	}
	for _, f := range findings {
		file.Accepted = append(file.Accepted, acceptedCause{f.ID, f.Cause})
	}
	slices.SortFunc(file.Accepted, func(a, b acceptedCause) int { return cmp.Or(cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.ID, b.ID)) })
	file.Accepted = slices.Compact(file.Accepted)
	return &Baseline{file}
}

// ParseBaseline reads a baseline file. Its errors wrap [ErrUsage].
func ParseBaseline(data []byte) (*Baseline, error) {
	var file baselineFile
	switch err := json.Unmarshal(withoutBOM(data), &file); {
	case file.Format == baselineFormat && file.Version != baselineVersion:
		return nil, usage("the baseline has version %d, and this subpy reads version %d", file.Version, baselineVersion)
	case err != nil:
		return nil, usage("not a baseline: %v", err)
	case file.Format != baselineFormat:
		return nil, usage("not a baseline: its format is not %q", baselineFormat)
	}
	return &Baseline{file}, nil
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// MarshalJSON returns the baseline's file.
func (b *Baseline) MarshalJSON() ([]byte, error) { return json.Marshal(b.With().file) }

// sift separates the findings that b, which may be nil, accepts.
func (b *Baseline) sift(findings []Finding) (fresh, accepted []Finding) {
	for _, f := range findings {
		if b != nil && slices.ContainsFunc(b.file.Accepted, func(a acceptedCause) bool { return a.ID == f.ID }) {
			accepted = append(accepted, f)
		} else {
			fresh = append(fresh, f)
		}
	}
	return fresh, accepted
}
