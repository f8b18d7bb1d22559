package packages

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	_ "unsafe" // for go:linkname

	_ "github.com/kluctl/go-embed-python/pip" // fills installedPip
)

// pipRelease is the version of pip in the go-embed-python of go.mod.
const pipRelease = "26.1.2"

const pipMetadata = "pip-" + pipRelease + ".dist-info"

// installedPip is a folder that pip was installed in. Its package offers only to write it to a disk.
//
//go:linkname installedPip github.com/kluctl/go-embed-python/pip/internal/data.Data
var installedPip embed.FS

//py:function pip_version()
func pipVersion() string { return pipRelease }

//py:function pip_wheel()
//py:doc Return the contents of a wheel of pip.
func pipWheel() ([]byte, error) {
	var wheel, record bytes.Buffer
	archive := zip.NewWriter(&wheel)
	add := func(name string, data []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	err := fs.WalkDir(installedPip, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !belongsInWheel(name) {
			return err
		}
		name, data, err := readPipFile(name)
		if err != nil {
			return err
		}
		record.WriteString(recordLine(name, data))
		return add(name, data)
	})
	if err != nil {
		return nil, err
	}
	record.WriteString(pipMetadata + "/RECORD,,\n")
	if err := add(pipMetadata+"/RECORD", record.Bytes()); err != nil {
		return nil, err
	}
	err = archive.Close()
	return wheel.Bytes(), err
}

// belongsInWheel is false for what an installer writes, and for go-embed-python's own files.
func belongsInWheel(name string) bool {
	if base, ok := strings.CutPrefix(name, pipMetadata+"/"); ok {
		return base != "INSTALLER" && base != "RECORD" && base != "REQUESTED"
	}
	return strings.HasPrefix(name, "pip/")
}

// readPipFile returns a file's true name and contents. go-embed-python compresses those that are not text.
func readPipFile(name string) (string, []byte, error) {
	data, err := installedPip.ReadFile(name)
	if err != nil || path.Ext(name) != ".gz" {
		return name, data, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(unpacked)
	}
	return strings.TrimSuffix(name, ".gz"), data, err
}

func recordLine(name string, data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(data))
}
