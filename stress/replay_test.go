package stress

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"strings"
	"testing"
)

func savedSchedule(t *testing.T, name string) *Schedule {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "schedules", name))
	if err != nil {
		t.Fatal(err)
	}
	s, err := ParseSchedule(data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func replayed(t *testing.T, s *Schedule) *Report {
	t.Helper()
	report, err := Replay(t.Context(), baseConfig(t), s)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestReplayRepeatsTheTrace(t *testing.T) {
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(0))
	want := explored(t, race(t, "thread_joined_at_import")).Findings[0]
	data, err := json.Marshal(want.Schedule)
	if err != nil {
		t.Fatal(err)
	}
	s, err := ParseSchedule(data)
	if err != nil {
		t.Fatal(err)
	}
	want.Count, want.Instances = 1, want.Instances[:1]
	want.Instances[0].Count = 1
	for i := range 25 {
		goruntime.GOMAXPROCS(1 << (i % 5))
		if got := only(t, replayed(t, s), Deadlock); !reflect.DeepEqual(got, want) {
			t.Fatalf("replay %d:\n%+v\nwant\n%+v", i, got, want)
		}
	}
}

// The files were written by another process, with another hash key. They are never to be rewritten:
// users keep such files, so a change to the steps needs a new version of the format.
func TestSavedSchedulesStillReplay(t *testing.T) {
	only(t, replayed(t, savedSchedule(t, "v1_deadlock.json")), Deadlock)
	only(t, replayed(t, savedSchedule(t, "v2_error.json")), Error)
	want, err := os.ReadFile("testdata/schedules/v1_seeded.txt")
	if err != nil {
		t.Fatal(err)
	}
	if got := only(t, replayed(t, savedSchedule(t, "v1_seeded.json")), Serial).Message; got != strings.TrimSpace(string(want)) {
		t.Errorf("the program saw\n%s\nwant\n%s", got, want)
	}
}

func TestScheduleOfVersion1SurvivesAChangeInTheSteps(t *testing.T) {
	for want, change := range map[string]func(*scheduleFile){
		"Its switches lead to this failure": func(file *scheduleFile) { file.Steps += 27 },
		"from a new search":                 func(file *scheduleFile) { file.Switches[0].Point += 1000 },
	} {
		s := savedSchedule(t, "v1_deadlock.json")
		change(&s.file)
		if report := replayed(t, s); only(t, report, Deadlock).Cause != "package 'atlas' imports its own submodules" || !strings.Contains(report.Notes[0], want) {
			t.Errorf("got\n%s", report)
		}
	}
	s := savedSchedule(t, "v2_error.json")
	s.file.Steps++
	if _, err := Replay(t.Context(), baseConfig(t), s); !errors.Is(err, ErrDiverged) {
		t.Errorf("version 2 gave %v", err)
	}
}

func TestReplayOfChangedCodeDiverges(t *testing.T) {
	c := baseConfig(t)
	c.Path = []string{t.TempDir()}
	if err := os.CopyFS(c.Path[0], os.DirFS("testdata/races/package_and_submodule")); err != nil {
		t.Fatal(err)
	}
	s := savedSchedule(t, "v1_deadlock.json")
	if _, err := Replay(t.Context(), c, s); err != nil {
		t.Fatal("a program that has only moved:", err)
	}
	if err := os.WriteFile(filepath.Join(c.Path[0], "atlas", "__init__.py"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Replay(t.Context(), c, s); !errors.Is(err, ErrDiverged) || !strings.Contains(err.Error(), "did not fail") {
		t.Errorf("got %v", err)
	}
}

func TestBadScheduleFile(t *testing.T) {
	for text, want := range map[string]string{
		``:   "not a schedule",
		`{}`: "not a schedule",
		`{"format": "subpy stress schedule", "version": 1}`:                "damaged",
		`{"format": "subpy stress schedule", "version": 3, "switches": 0}`: "version 3",
	} {
		if _, err := ParseSchedule([]byte(text)); !errors.Is(err, ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
