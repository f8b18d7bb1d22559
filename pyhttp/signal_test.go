package pyhttp_test

import (
	"net/http"
	"testing"

	"github.com/subpy/subpy/pyhttp"
)

func TestAppMaySetSignalHandlerAtImport(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: "signal_app:app"})
	s.check(s.get("/"), http.StatusOK, "hello")
}
