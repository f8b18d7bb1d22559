package zones

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"
	"time"
)

func TestMachineWithNoZoneFilesHasTheBuiltInOnes(t *testing.T) {
	data, err := fs.ReadFile(database{}, "Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	paris, err := time.LoadLocationFromTZData("Europe/Paris", data)
	if err != nil {
		t.Fatal(err)
	}
	if name, offset := time.Date(2024, time.July, 1, 0, 0, 0, 0, paris).Zone(); name != "CEST" || offset != 2*60*60 {
		t.Errorf("got %s, %d", name, offset)
	}
}

func TestMachineSuppliesZonesAndNoOtherFile(t *testing.T) {
	folder := t.TempDir()
	files := fstest.MapFS{"Europe/Paris": {Data: []byte("TZif newer")}, "UTC": {Data: []byte("no zone")}, "private": {Data: []byte("TZif")}}
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	d := database{[]string{folder}}
	if data, err := fs.ReadFile(d, "Europe/Paris"); string(data) != "TZif newer" {
		t.Errorf("got %.20q, %v", data, err)
	}
	if data, err := fs.ReadFile(d, "UTC"); err != nil || string(data[:4]) != "TZif" {
		t.Errorf("got %.20q, %v", data, err)
	}
	if _, err := d.Open("private"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening a file that is no zone gave %v", err)
	}
}
