//go:build conform

package conform

import (
	"os"
	goruntime "runtime"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func liveBytes() int64 {
	goruntime.GC()
	goruntime.GC() // the first leaves what sync.Pool holds
	var m goruntime.MemStats
	goruntime.ReadMemStats(&m)
	return int64(m.HeapAlloc + m.StackInuse)
}

func TestStatsOfWebApplicationsAgreeWithTheLiveHeap(t *testing.T) {
	for name, source := range map[string]string{
		"Flask": `
import flask
app = flask.Flask("app")
app.add_url_rule("/", "home", lambda: flask.render_template_string("{{ 6 * 7 }}"))
for _ in range(100): assert app.test_client().get("/").text == "42"`,
		"Django": `
import django.conf, django.http, django.test, django.urls
django.conf.settings.configure(ROOT_URLCONF="__main__", ALLOWED_HOSTS=["*"], SECRET_KEY="secret")
django.setup()
urlpatterns = [django.urls.path("", lambda request: django.http.HttpResponse("42"))]
for _ in range(100): assert django.test.Client().get("/").text == "42"`,
	} {
		t.Run(name, func(t *testing.T) {
			lib, err := stdlib.Load()
			must(t, err)
			rt, err := runtime.New(runtime.Config{Stdlib: lib})
			must(t, err)
			defer rt.Close()
			// The first interpreter also fills the runtime's cache with code.
			for _, which := range []string{"first", "second"} {
				before, cached := liveBytes(), rt.Stats().CodeCache.Size
				in, err := rt.NewInterpreter(t.Context(), interp.Config{
					Path: []string{"/packages"}, Mounts: []interp.Mount{{At: "/packages", FS: os.DirFS(sitePackages(t))}},
				})
				must(t, err)
				must(t, in.Exec(t.Context(), source))
				reported, live := in.Stats().Memory+rt.Stats().CodeCache.Size-cached, liveBytes()-before
				t.Logf("the %s and the cache report %d KiB more, and Go holds %d more", which, reported>>10, live>>10)
				if reported > live*3/2 || live > reported*3/2 {
					t.Fail()
				}
			}
		})
	}
}
