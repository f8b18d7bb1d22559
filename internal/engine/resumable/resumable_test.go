package resumable

import (
	"errors"
	"io"
	"testing"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/ceval"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func firstFive() *Decoder {
	return &Decoder{running: new(running), turn: new(ceval.Turn), Open: func(s *Source) (io.Reader, error) { return io.LimitReader(s, 5), nil }}
}

func TestResumesAfterShortInputAndLeavesWhatFollows(t *testing.T) {
	d := firstFive()
	for _, step := range []struct {
		input, want string
		limit, used int
		err         error
	}{
		{"abc", "ab", 2, 3, nil},
		{"", "c", 9, 0, nil},
		{"", "", 9, 0, ErrNeedInput},
		{"defg", "de", 9, 2, nil},
		{"fg", "", 9, 0, io.EOF},
	} {
		got, used, err := d.Step([]byte(step.input), step.limit)
		if string(got) != step.want || used != step.used || !errors.Is(err, step.err) {
			t.Fatalf("got %q, %d, %v; want %+v", got, used, err, step)
		}
	}
}

func TestCloseEndsASuspendedCoroutine(t *testing.T) {
	for _, input := range []string{"", "ab"} {
		d := firstFive()
		_, _, _ = d.Step([]byte(input), 1)
		d.Close()
		if _, _, err := d.Step(nil, 1); !errors.Is(err, ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}
