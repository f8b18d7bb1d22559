package codec

import "github.com/subpy/subpy/internal/algo/pace"

// Polling returns a Handler that acts as h does. A conversion that is given it calls poll after
// every few tens of kilobytes, and ends with the first error of that.
func Polling(h Handler, poll func() error) Handler {
	if h == nil {
		h = Strict
	}
	return &pollingHandler{h, poll}
}

type pollingHandler struct {
	Handler
	poll func() error
}

func (h *pollingHandler) Poll() error { return h.poll() }

func (h *pollingHandler) HandleEncode(e *EncodeError) (Replacement, int, error) {
	return handleEncode(h.Handler, e, &pace.Meter{Poller: h})
}

// handleEncode is h.HandleEncode, but polls while a standard handler works through a long run.
func handleEncode(h Handler, e *EncodeError, m *pace.Meter) (Replacement, int, error) {
	if standard, ok := h.(Standard); ok {
		return standard.handleEncode(e, m)
	}
	return h.HandleEncode(e)
}

// unwrap separates what Polling has joined.
func unwrap(h Handler) (Handler, pace.Poller) {
	switch h := h.(type) {
	case nil:
		return Strict, nil
	case *pollingHandler:
		return h.Handler, h
	}
	return h, nil
}
