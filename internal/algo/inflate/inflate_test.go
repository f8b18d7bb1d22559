package inflate

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"testing"
)

// sample has literals of very uneven frequency, so that some get long codes, and matches of all lengths and distances.
func sample(r *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		if len(data) == 0 || r.IntN(8) > 0 {
			data = append(data, byte(r.ExpFloat64()*6))
			continue
		}
		from := len(data) - 1 - r.IntN(min(len(data), 1<<r.IntN(17)))
		for i := range r.IntN(1 << r.IntN(10)) {
			data = append(data, data[from+i])
		}
	}
	return data
}

func compress(t *testing.T, data, dictionary []byte, level int) []byte {
	var packed bytes.Buffer
	w, err := flate.NewWriterDict(&packed, level, dictionary)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = w.Write(data) // a buffer takes all
	_ = w.Close()
	return packed.Bytes()
}

func TestAnyPiecesLimitsAndCopiesGiveTheSameData(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 72 {
		data, dictionary := sample(r, r.IntN(1<<r.IntN(20))), sample(r, r.IntN(3)*20000)
		input := append(compress(t, data, dictionary, round%12-2), "rest"...)
		var got []byte
		d, arrived := New(dictionary), 0
		for err := ErrNeedInput; err != io.EOF; {
			if err == ErrNeedInput && len(input) > 0 {
				arrived = 1 + r.IntN(min(len(input), 1<<r.IntN(18)))
			} else if err != nil {
				t.Fatalf("round %d: %v", round, err)
			}
			var output []byte
			var used int
			output, used, err = d.Step(input[:arrived], r.IntN(1<<r.IntN(18)))
			got, input, arrived = append(got, output...), input[used:], arrived-used
			if r.IntN(10) == 0 {
				d = d.Clone()
			}
		}
		if !bytes.Equal(got, data) || string(input) != "rest" {
			t.Fatalf("round %d: got %d bytes of %d, and %d are left", round, len(got), len(data), len(input))
		}
	}
}

func TestDamagedStreamsAreJudgedAsGoDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 600 {
		input := compress(t, sample(r, 400), nil, flate.HuffmanOnly+round%2*11)
		input[r.IntN(len(input))] ^= 1 << r.IntN(8)
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(input)))
		var got []byte
		var err error
		for d := New(nil); err == nil; {
			output, used, stop := d.Step(input, stepSize)
			got, input, err = append(got, output...), input[used:], stop
		}
		if (err == io.EOF) != (wantErr == nil) || wantErr == nil && !bytes.Equal(got, want) {
			t.Fatalf("round %d: got %d bytes, %v; want %d, %v", round, len(got), err, len(want), wantErr)
		}
	}
}
