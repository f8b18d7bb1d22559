//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedSchemasValidateAsWithTheRealCore(t *testing.T) {
	count := "9000"
	if testing.Short() {
		count = "600"
	}
	printsAsCPython(t, "testdata/pydantic/validation.py", "0", count)
}

func TestPydanticsFeaturesValidateAsWithTheRealCore(t *testing.T) {
	printsAsCPython(t, "testdata/pydantic/features.py")
}

func TestPydanticsRecipesWorkAsWithTheRealCore(t *testing.T) {
	printsAsCPython(t, "testdata/pydantic/recipes.py")
}

func TestUnusualInputsFareAsWithTheRealCore(t *testing.T) {
	printsAsCPython(t, "testdata/pydantic/oddities.py")
}

func TestBadSchemasAreRefusedAsByTheRealCore(t *testing.T) {
	printsAsCPython(t, "testdata/pydantic/faults.py")
}

func TestTheCoresObjectsBehaveAsTheRealOnes(t *testing.T) {
	printsAsCPython(t, "testdata/pydantic/objects.py")
}

func TestFastAPIServesFromACopyOfATemplate(t *testing.T) {
	const (
		app = `
from fastapi import FastAPI
from pydantic import BaseModel, Field
class Item(BaseModel):
    count: int = Field(gt=0)
app = FastAPI()
@app.post('/items')
def double(item: Item) -> Item: return Item(count=2 * item.count)
`
		// The command makes its template from a program's first imports.
		client = `from shop import app
from fastapi.testclient import TestClient
good, bad = (TestClient(app).post('/items', json={'count': count}) for count in ('2', 0))
print(good.text, bad.status_code, bad.json()['detail'][0]['msg'])
`
		want = "{\"count\":4} 422 Input should be greater than 0\n"
	)
	for _, mode := range []string{"lazy", "eager"} {
		w := newWorkspace(t, stack(t))
		w.copyMode, w.path = mode, w.path+string(os.PathListSeparator)+w.dir
		must(t, os.WriteFile(filepath.Join(w.dir, "shop.py"), []byte(app), 0o600))
		must(t, os.WriteFile(filepath.Join(w.dir, "client.py"), []byte(client), 0o600))
		if got := w.run(os.Getenv("SUBPY"), "client.py"); got != want {
			t.Errorf("%s: got %q, want %q", mode, got, want)
		}
	}
}

func printsAsCPython(t *testing.T, path string, args ...string) {
	t.Parallel()
	compareWithRealCore(t, stack(t), path, args...)
}
