//go:build conform

package conform

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const djangoEcho = `
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import path
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="test", USE_TZ=False, USE_I18N=False, TIME_ZONE=None)
urlpatterns = [path("", lambda request: HttpResponse(request.POST.get("text") or request.body))]
wsgi, asgi = get_wsgi_application(), get_asgi_application()
`

func newDjangoHandler(t *testing.T, app string) *pyhttp.Handler {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	handler, err := pyhttp.New(t.Context(), rt, pyhttp.Config{App: app, Pool: runtime.PoolConfig{Size: 1, Interpreter: interp.Config{
		Path: []string{"/app", "/packages"},
		Mounts: []interp.Mount{
			{At: "/app", FS: fstest.MapFS{"web.py": {Data: []byte(djangoEcho)}}}, {At: "/packages", FS: os.DirFS(sitePackages(t))},
		},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func TestDjangoGetsABodyOfUnknownLength(t *testing.T) {
	bodies := map[string]string{
		"text/plain":                      "hello",
		"multipart/form-data; boundary=b": "--b\r\nContent-Disposition: form-data; name=\"text\"\r\n\r\nhello\r\n--b--\r\n",
	}
	for _, app := range []string{"web:wsgi", "web:asgi"} {
		handler := newDjangoHandler(t, app)
		for _, isHTTP2 := range []bool{false, true} {
			server := httptest.NewUnstartedServer(handler)
			server.EnableHTTP2 = isHTTP2
			server.StartTLS()
			t.Cleanup(server.Close)
			for kind, body := range bodies {
				if got, err := postUnsized(t, server, kind, body); got != "hello" || err != nil {
					t.Errorf("%s, HTTP/2 %v, %s: got %.80q, %v", app, isHTTP2, kind, got, err)
				}
			}
		}
	}
}

func postUnsized(t *testing.T, server *httptest.Server, kind, body string) (string, error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, io.MultiReader(strings.NewReader(body)))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", kind)
	response, err := server.Client().Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}
