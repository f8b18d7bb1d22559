package compile

import (
	"strings"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

// A detacher gives code its own copies of names and literals. The parser's are parts of the source, and would keep all of it alive.
type detacher struct {
	long map[string]string // so that a long text is copied once, however often it is used
}

func (d *detacher) text(text string) string {
	const short = 32
	if len(text) <= short {
		return strings.Clone(text)
	}
	own, ok := d.long[text]
	if !ok {
		if d.long == nil {
			d.long = map[string]string{}
		}
		own = strings.Clone(text)
		d.long[own] = own
	}
	return own
}

func (d *detacher) code(code *bc.Code) {
	code.Name, code.QualName = d.text(code.Name), d.text(code.QualName)
	for _, names := range [...][]string{code.Names, code.LocalNames} {
		for i, name := range names {
			names[i] = d.text(name)
		}
	}
	d.constants(code.Consts)
}

func (d *detacher) constants(consts []bc.Const) {
	for i, c := range consts {
		consts[i] = d.constant(c)
	}
}

func (d *detacher) constant(constant bc.Const) bc.Const {
	switch c := constant.(type) {
	case bc.Str:
		return bc.Str(d.text(string(c)))
	case bc.Bytes:
		return bc.Bytes(d.text(string(c)))
	case bc.Slice:
		return bc.Slice{Start: d.constant(c.Start), Stop: d.constant(c.Stop), Step: d.constant(c.Step)}
	case bc.Tuple:
		d.constants(c)
	case bc.FrozenSet:
		d.constants(c)
	case *bc.Code:
		d.code(c)
	}
	return constant
}
