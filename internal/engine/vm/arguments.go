package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// bindArguments fills the parameters among locals, which are all null. self, unless it is null,
// comes before args. No Python code runs unless binding fails.
func (fn *Function) bindArguments(t *object.Thread, locals []object.Value, self object.Value, args []object.Value, keywords *object.Tuple) error {
	body := fn.Code.body.parts()
	source := body.source
	positional := object.Args{Values: args, Keywords: keywords}.Positional()
	keywordValues := args[len(positional):]
	given, next := len(positional), source.ArgCount+source.KwOnlyArgCount

	params := locals[:source.ArgCount]
	if !self.IsNull() {
		given++
		if len(params) > 0 {
			params[0], params, self = self, params[1:], object.Null
		}
	}
	taken := min(len(params), len(positional))
	for i, v := range positional[:taken] {
		params[i] = v
	}
	if source.Flags&bytecode.FlagVarArgs != 0 {
		locals[next] = packRest(t, self, positional[taken:])
		next++
	}
	var extra *object.Dict
	if source.Flags&bytecode.FlagVarKeywords != 0 {
		extra = t.NewDictSized(len(keywordValues))
		locals[next] = extra.Value()
	}
	if len(keywordValues) > 0 {
		if err := fn.bindKeywords(t, body, locals, keywords, keywordValues, extra); err != nil {
			return err
		}
	}
	if given > source.ArgCount && source.Flags&bytecode.FlagVarArgs == 0 {
		return fn.tooManyPositional(t, locals, given)
	}
	return fn.bindDefaults(t, body, locals, given)
}

func packRest(t *object.Thread, self object.Value, rest []object.Value) object.Value {
	if self.IsNull() {
		return t.Pack(rest...)
	}
	tuple := t.MakeTuple(1 + len(rest))
	tuple.Items[0] = self
	copy(tuple.Items[1:], rest)
	return tuple.Value()
}

func (fn *Function) bindKeywords(t *object.Thread, body *parts, locals []object.Value, keywords *object.Tuple, values []object.Value, extra *object.Dict) error {
	source := body.source
	candidates := body.locals[source.PosOnlyArgCount : source.ArgCount+source.KwOnlyArgCount]
	var positions map[string]int
	if len(candidates) > fewNames && len(keywords.Items) > fewNames {
		positions = positionsOf(candidates)
	}
	for i, key := range keywords.Items {
		name := object.Unchecked[object.Str](key)
		var at int
		if positions != nil {
			at = positions[name.Text()] - 1
		} else if at = slices.Index(candidates, name); at < 0 {
			at = slices.IndexFunc(candidates, name.Equal)
		}
		switch {
		case at >= 0 && locals[source.PosOnlyArgCount+at].IsNull():
			locals[source.PosOnlyArgCount+at] = values[i]
		case at >= 0:
			return t.TypeErrorf("%s() got multiple values for argument '%s'", fn.qualName, name)
		case extra != nil:
			extra.SetStr(t, name, values[i])
		default:
			return fn.unexpectedKeyword(t, keywords, name)
		}
	}
	return nil
}

// fewNames is how many parameters or keywords can be searched faster than they can be indexed.
const fewNames = 64

// positionsOf maps each name to its first position, counted from 1.
func positionsOf(names []*object.Str) map[string]int {
	positions := make(map[string]int, len(names))
	for i, name := range slices.Backward(names) {
		positions[name.Text()] = i + 1
	}
	return positions
}

func (fn *Function) bindDefaults(t *object.Thread, body *parts, locals []object.Value, given int) error {
	source := body.source
	defaults := fn.positionalDefaults()
	missing := false
	for i := given; i < source.ArgCount; i++ {
		if fromEnd := source.ArgCount - i; locals[i].IsNull() && fromEnd <= len(defaults) {
			locals[i] = defaults[len(defaults)-fromEnd]
		}
		missing = missing || locals[i].IsNull()
	}
	if missing {
		return fn.missingArguments(t, locals, 0, source.ArgCount, "positional")
	}
	end := source.ArgCount + source.KwOnlyArgCount
	for i := source.ArgCount; i < end; i++ {
		if locals[i].IsNull() && fn.KwDefaults != nil {
			locals[i] = fn.KwDefaults.GetStr(body.locals[i])
		}
		missing = missing || locals[i].IsNull()
	}
	if missing {
		return fn.missingArguments(t, locals, source.ArgCount, end, "keyword-only")
	}
	return nil
}

func (fn *Function) positionalDefaults() []object.Value {
	if fn.Defaults == nil {
		return nil
	}
	return fn.Defaults.Items
}

func (fn *Function) unexpectedKeyword(t *object.Thread, keywords *object.Tuple, name *object.Str) error {
	source := fn.Code.source()
	given := make(map[string]bool, len(keywords.Items))
	for _, key := range keywords.Items {
		given[object.Unchecked[object.Str](key).Text()] = true
	}
	var misplaced []string
	for _, param := range source.LocalNames[:source.PosOnlyArgCount] {
		if given[param] {
			misplaced = append(misplaced, param)
		}
	}
	if misplaced != nil {
		return t.TypeErrorf("%s() got some positional-only arguments passed as keyword arguments: '%s'", fn.qualName, strings.Join(misplaced, ", "))
	}
	return t.UnexpectedKeyword(fn.qualName.Text(), name, source.LocalNames[source.PosOnlyArgCount:source.ArgCount+source.KwOnlyArgCount])
}

func (fn *Function) tooManyPositional(t *object.Thread, locals []object.Value, given int) error {
	source := fn.Code.source()
	takes := object.Plural(source.ArgCount, "positional argument")
	if defaults := len(fn.positionalDefaults()); defaults > 0 {
		takes = fmt.Sprintf("from %d to %d positional arguments", source.ArgCount-defaults, source.ArgCount)
	}
	byKeyword := 0
	for _, v := range locals[source.ArgCount : source.ArgCount+source.KwOnlyArgCount] {
		if !v.IsNull() {
			byKeyword++
		}
	}
	got := fmt.Sprint(given, " were")
	switch {
	case byKeyword > 0:
		got = fmt.Sprintf("%s (and %s) were", object.Plural(given, "positional argument"), object.Plural(byKeyword, "keyword-only argument"))
	case given == 1:
		got = "1 was"
	}
	return t.TypeErrorf("%s() takes %s but %s given", fn.qualName, takes, got)
}

func (fn *Function) missingArguments(t *object.Thread, locals []object.Value, start, end int, kind string) error {
	var missing []string
	for i := start; i < end; i++ {
		if locals[i].IsNull() {
			missing = append(missing, "'"+fn.Code.localNames()[i].Text()+"'")
		}
	}
	list := strings.Join(missing, " and ")
	if last := len(missing) - 1; last > 1 {
		list = strings.Join(missing[:last], ", ") + ", and " + missing[last]
	}
	return t.TypeErrorf("%s() missing %s: %s", fn.qualName, object.Plural(len(missing), "required "+kind+" argument"), list)
}
