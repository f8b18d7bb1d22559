package syntax

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// outcome describes what parsing src gives, in the format of testdata/reference.py.
func outcome(src, mode string) string {
	var out strings.Builder
	opts := Options{Filename: "<test>", Warn: func(w Warning) error {
		if strings.Contains(mode, "werror") {
			return ErrWarningIsError
		}
		fmt.Fprintf(&out, "warning %d %s; ", w.Line, w.Msg)
		return nil
	}}
	for word := range strings.FieldsSeq(mode) {
		switch word {
		case "tokens", "trivia":
			dumpTokens(&out, src, word == "trivia")
			return out.String()
		case "eval", "unparse":
			opts.Mode = ModeEval
		case "single":
			opts.Mode = ModeSingle
		case "func_type":
			opts.Mode = ModeFuncType
		case "types":
			opts.TypeComments = true
		case "codeop":
			opts.DontImplyDedent, opts.AllowIncomplete = true, true
		case "barry":
			opts.BarryAsFLUFL = true
		default:
			_, _ = fmt.Sscanf(word, "3.%d", &opts.FeatureVersion)
		}
	}
	switch tree, err := Parse(src, opts); {
	case err != nil:
		dumpError(&out, err.(*Error))
	case mode == "unparse":
		out.WriteString(quote(Unparse(tree.(*Expression).Body)))
	default:
		dump(&out, reflect.ValueOf(tree))
	}
	return out.String()
}

func quote(s string) string { return Unparse(&Constant{Value: bytecode.Str(s)}) }

func dumpError(out *strings.Builder, e *Error) {
	fmt.Fprintf(out, "%s %d:%d-%d:%d %s %s", e.Kind, e.Line, e.Offset, e.EndLine, e.EndOffset, e.Msg, quote(e.Text))
}

func dumpTokens(out *strings.Builder, src string, extra bool) {
	t := NewTokenizer(func() (string, error) {
		line := strings.SplitAfterN(src, "\n", 2)[0]
		src = src[len(line):]
		return line, nil
	}, extra, nil)
	for source := ""; ; {
		tok, err := t.Next()
		if err != nil {
			dumpError(out, err.(*Error))
			return
		}
		if tok.Source != source {
			source = tok.Source
			fmt.Fprintf(out, "[%s] ", quote(source))
		}
		fmt.Fprintf(out, "%d%s@%d:%d-%d:%d ", tok.Type, quote(tok.Text), tok.Line, tok.Col, tok.EndLine, tok.EndCol)
		if tok.Type == EndMarker {
			out.WriteString("end")
			return
		}
	}
}

// dump writes a tree, leaving out the fields that are None or empty.
func dump(out *strings.Builder, v reflect.Value) {
	switch x := v.Interface().(type) {
	case nil:
		out.WriteString("None")
	case bytecode.BigInt:
		fmt.Fprintf(out, "%#x", x.Value)
	case bytecode.Const:
		out.WriteString(Unparse(&Constant{Value: x}))
	case string:
		out.WriteString(quote(x))
	case int, fmt.Stringer:
		fmt.Fprint(out, x)
	default:
		dumpComposite(out, v)
	}
}

func dumpComposite(out *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		dump(out, v.Elem())
	case reflect.Slice:
		out.WriteString("[")
		for i := range v.Len() {
			if i > 0 {
				out.WriteString(" ")
			}
			dump(out, v.Index(i))
		}
		out.WriteString("]")
	default:
		out.WriteString("(" + strings.ToLower(v.Type().Name()))
		for field, value := range v.Fields() {
			tag := field.Tag.Get("ast")
			name, optional := strings.CutSuffix(tag, ",optional")
			switch {
			case tag == "":
				pos := value.Interface().(Pos)
				fmt.Fprintf(out, "@%d:%d-%d:%d", pos.Line, pos.Col, pos.EndLine, pos.EndCol)
			case value.Kind() == reflect.Slice && value.Len() == 0:
			case !optional || value.Kind() == reflect.Int || !value.IsZero():
				out.WriteString(" " + name + "=")
				dump(out, value)
			}
		}
		out.WriteString(")")
	}
}
