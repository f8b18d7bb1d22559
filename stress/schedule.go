package stress

import "errors"

// A Schedule is a program's entry points and every switch of one run. Its file format is JSON with a version
// number: write it with [encoding/json.Marshal], and read it with [ParseSchedule].
type Schedule struct{}

// ParseSchedule reads a schedule file. Its errors wrap [ErrUsage].
func ParseSchedule(data []byte) (*Schedule, error) { return nil, errors.ErrUnsupported }

// MarshalJSON returns the schedule's file.
func (s *Schedule) MarshalJSON() ([]byte, error) { return nil, errors.ErrUnsupported }

// UnmarshalJSON is [ParseSchedule] for a schedule inside other JSON.
func (s *Schedule) UnmarshalJSON(data []byte) error { return errors.ErrUnsupported }
