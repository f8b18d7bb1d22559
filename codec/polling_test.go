package codec_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/subpy/subpy/codec"
)

func TestPollingStopsEveryConversion(t *testing.T) {
	text, stop := strings.Repeat("é€", 1<<18), errors.New("stop")
	stopSoon := func(h codec.Handler) codec.Handler {
		polls := 0
		return codec.Polling(h, func() error {
			if polls++; polls == 3 {
				return stop
			}
			return nil
		})
	}
	for e := codec.UTF8; e <= codec.RawUnicodeEscape; e++ {
		data, err := e.Encode(text, codec.Polling(codec.Replace, func() error { return nil }))
		if want, _ := e.Encode(text, codec.Replace); err != nil || string(data) != string(want) {
			t.Errorf("%v: polling changed the result, with error %v", e, err)
		}
		if _, err := e.Encode(text, stopSoon(codec.Replace)); err != stop {
			t.Errorf("encoding %v gave %v", e, err)
		}
		if _, err := e.Decode(append(data, 0xFF), stopSoon(codec.Replace)); err != stop {
			t.Errorf("decoding %v gave %v", e, err)
		}
	}
}
