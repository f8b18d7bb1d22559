// Package tokenize is the module _tokenize.
package tokenize

import (
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{Name: "_tokenize", Types: []*object.Type{tokenizerIterType}}

//py:type _tokenize.TokenizerIter iterator
type tokenizerIter struct {
	object.Header
	readLine  object.Value
	encoding  *object.Str // nil if the lines are text
	source    *object.Str // of the last token, which the next usually shares
	bytesRead int
	done      bool

	tokenizer *syntax.Tokenizer `walk:"opaque" copy:"more"`
	running   *object.Thread    // the thread that is in next
}

func (it *tokenizerIter) walkMore(w *object.Walker) { w.Charge(it.bytesRead) }

//py:new TokenizerIter(readline, /, *, extra_tokens, encoding=?)
func newTokenizerIter(t *object.Thread, cls *object.Type, readLine object.Value, extraTokens bool, encoding *object.Str) *tokenizerIter {
	it := &tokenizerIter{Header: t.Header(cls), readLine: readLine, encoding: encoding, source: object.EmptyStr}
	it.tokenizer = syntax.NewTokenizer(it.nextLine, extraTokens, func(w syntax.Warning) error { return frontend.Warn(it.running, w) })
	return it
}

func (it *tokenizerIter) nextLine() (string, error) {
	t := it.running
	line, err := t.Call(it.readLine)
	switch {
	case object.Matches(err, object.StopIteration):
		return "", nil
	case err != nil:
		return "", err
	case it.encoding == nil:
	case !line.IsA(object.BytesType):
		return "", t.TypeErrorf("readline() returned a non-bytes object")
	default:
		if line, err = t.Decode(line, it.encoding.Text(), "replace"); err != nil {
			return "", err
		}
	}
	text, ok := object.AsStr(line)
	if !ok {
		return "", t.TypeErrorf("readline() returned a non-string object")
	}
	it.bytesRead += len(text.Text())
	t.Charge(len(text.Text()))
	return text.Text(), t.Poll()
}

//py:slot Next
func (it *tokenizerIter) next(t *object.Thread) (object.Value, error) {
	if it.running != nil {
		return object.Null, t.Errorf(object.RuntimeError, "tokenizer is already running")
	}
	if it.done {
		return object.Null, nil
	}
	it.running = t
	token, err := it.tokenizer.Next()
	it.running = nil
	if err != nil {
		it.done = true
		return object.Null, frontend.Error(t, err)
	}
	it.done = token.Type == syntax.EndMarker
	if token.Source != it.source.Text() {
		it.source = t.NewStr(token.Source)
	}
	start, end := t.Pack(object.Int(token.Line), object.Int(token.Col)), t.Pack(object.Int(token.EndLine), object.Int(token.EndCol))
	return t.Pack(object.Int(token.Type), t.Text(token.Text), start, end, it.source.Value()), nil
}

func (it *tokenizerIter) relinkMore(c *object.Copier) {
	if it.tokenizer = nil; !it.done {
		c.Refuse("a tokenizer that has not finished")
	}
}
