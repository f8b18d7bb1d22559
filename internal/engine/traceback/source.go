package traceback

import (
	"path"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host/filesys"
)

// maxSourceBytes bounds the source that one traceback reads.
const maxSourceBytes = 16 << 20

// A source is the text of some code, or else the file that has it.
type source struct {
	text  string
	files filesys.FS
	path  string
}

// sourceKey tells apart the code of two strings, although both are named "<string>".
type sourceKey struct {
	filename *object.Str
	textSize int
}

func (c *capturer) sourceOf(code *vm.Code) *source {
	key := sourceKey{code.Filename, len(code.Source())}
	s, ok := c.sources[key]
	if !ok {
		if c.sources == nil {
			c.sources = map[sourceKey]*source{}
		}
		s = c.locate(code)
		c.sources[key] = s
	}
	return s
}

func (c *capturer) locate(code *vm.Code) *source {
	filename := code.Filename.Text()
	if text := code.Source(); text != "" {
		return &source{text: text}
	}
	if text := c.registeredSource(code.Filename); text != "" {
		return &source{text: text}
	}
	if len(filename) > maxName || strings.HasPrefix(filename, "<") && strings.HasSuffix(filename, ">") {
		return nil
	}
	file, ok := wtf8.ToOS(filename)
	if !ok {
		return nil
	}
	view := &c.t.Interp.Host.Files
	if !path.IsAbs(file) {
		file = view.WorkingDir() + "/" + file
	}
	return &source{files: view.ImpatientFS(), path: file}
}

// registeredSource returns the lines that a generator of code has put in linecache, as entries with no time.
func (c *capturer) registeredSource(filename *object.Str) string {
	cache, ok := object.AsDict(moduleAttribute(c.t, names.linecache, names.cache))
	if !ok {
		return ""
	}
	entry, _ := cache.GetStr(filename).Or(object.None).ExactItems()
	if len(entry) != 4 || !entry[1].IsNone() {
		return ""
	}
	var text strings.Builder
	lines, _ := entry[2].ExactItems()
	for _, item := range lines {
		line, ok := object.AsStr(item)
		if !ok || c.text+len(line.Text()) >= maxText {
			return ""
		}
		c.text += len(line.Text()) + 1
		text.WriteString(strings.TrimSuffix(line.Text(), "\n") + "\n")
	}
	return text.String()
}

// moduleAttribute imports nothing and runs no code. It returns None if the module or the attribute is missing.
func moduleAttribute(t *object.Thread, module, attribute *object.Str) object.Value {
	if m, ok := object.AsModule(t.Interp.Modules.GetStr(module).Or(object.None)); ok {
		return m.Get(attribute).Or(object.None)
	}
	return object.None
}

// A sourceReader reads each source once.
type sourceReader struct {
	lines map[*source][]string
	spent int64
}

// span returns the lines from first to last, which count from 1, or nil if they are not all there.
func (r *sourceReader) span(s *source, first, last int) []string {
	lines, ok := r.lines[s]
	if !ok && s != nil {
		if r.lines == nil {
			r.lines = map[*source][]string{}
		}
		lines = strings.Split(r.read(s), "\n")
		r.lines[s] = lines
	}
	if first < 1 || last < first || last > len(lines) {
		return nil
	}
	return lines[first-1 : last]
}

func (r *sourceReader) read(s *source) string {
	if s.path == "" {
		if !r.afford(int64(len(s.text))) {
			return ""
		}
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.text)
	}
	if info, err := s.files.Stat(s.path); err != nil || !info.Mode().IsRegular() || !r.afford(info.Size()) {
		return ""
	}
	data, err := s.files.ReadFile(s.path)
	if err != nil {
		return ""
	}
	text, err := syntax.Decode(data, syntax.Options{})
	if err != nil { // its codec needs an interpreter, but most lines are ASCII
		return strings.ToValidUTF8(string(data), "\uFFFD")
	}
	return text
}

func (r *sourceReader) afford(size int64) bool {
	if size > maxSourceBytes-r.spent {
		return false
	}
	r.spent += size
	return true
}
