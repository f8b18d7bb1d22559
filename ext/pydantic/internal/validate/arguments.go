package validate

import (
	"cmp"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A parameterMode says how a parameter is passed. A signature has them in this order.
type parameterMode uint8

const (
	positionalOnly parameterMode = iota
	positionalOrKeyword
	varArgs
	keywordOnly
	varKeywords
	unpackedKeywords // its schema validates all the other keywords as one dict
)

var parameterModes = []string{
	"positional_only", "positional_or_keyword", "var_args", "keyword_only", "var_kwargs_uniform", "var_kwargs_unpacked_typed_dict",
}

var missingKinds = [...]*failure.Kind{
	positionalOnly:      failure.MissingPositionalOnlyArgument,
	positionalOrKeyword: failure.MissingArgument,
	keywordOnly:         failure.MissingKeywordOnlyArgument,
}

type parameter struct {
	field
	mode parameterMode
}

func (c *compiler) parameter(v object.Value, config schema.Dict) (parameter, string) {
	d := c.Open(v).Need(names.name)
	p := parameter{c.field(d.Str(names.name), d, names.alias, config, "Parameter '%s'"), positionalOrKeyword}
	if d.Has(names.mode) {
		p.mode = parameterMode(choice(d, names.mode, "Invalid var_kwargs mode: `%s`", parameterModes...))
	}
	if omitsOnError(p.node) {
		c.Failf("Parameter '%s': omit_on_error cannot be used with arguments", d.Text(names.name))
	}
	return p, d.Text(names.name)
}

type argumentsNode struct {
	label
	naming
	parameters            []parameter
	positional            int
	surplus, keywords     node // for *args and **kwargs, or nil
	unpacksKeywords, isV3 bool
	extra                 extraPolicy
}

func (c *compiler) arguments(d, config schema.Dict) node {
	n := &argumentsNode{label: "arguments", naming: namingOf(d, config), extra: extraPolicyOf(d, config, extraForbid)}
	var hadDefault, hadKeywordOnly bool
	for i, v := range d.Need(names.arguments_schema).List(names.arguments_schema) {
		p, name := c.parameter(v, config)
		if p.mode <= positionalOrKeyword {
			n.positional = i + 1
		} else {
			p.mode, hadKeywordOnly = keywordOnly, true
		}
		if hadDefault && !hasDefault(p.node) && !hadKeywordOnly {
			c.Failf("Non-default argument '%s' follows default argument", name)
		}
		n.parameters, hadDefault = append(n.parameters, p), hadDefault || hasDefault(p.node)
	}
	n.unpacksKeywords = choice(d, names.var_kwargs_mode,
		"Invalid var_kwargs mode: `%s`, expected `uniform` or `unpacked-typed-dict`", "uniform", "unpacked-typed-dict") == 1
	n.surplus, n.keywords = c.optional(d, names.var_args_schema, config), c.optional(d, names.var_kwargs_schema, config)
	if n.unpacksKeywords && n.keywords == nil {
		c.Failf("`var_kwargs_schema` must be specified when `var_kwargs_mode` is `'unpacked-typed-dict'`")
	}
	return n
}

func (n *argumentsNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	if s.Kind == input.Strings {
		return s.reject(failure.ArgumentsType, v)
	}
	b := binder{hidesNames: n.isV3}
	if err := b.open(s, v, n.naming); err != nil {
		return object.Null, err
	}
	defer b.errs.Close()
	defer s.leaveFields(s.enterFields(s.data))
	args, kwargs := t.NewList(nil), t.NewDict()
	t.Hold(args.Value(), kwargs.Value())
	for i := range n.parameters {
		p, position := &n.parameters[i], i
		switch p.mode {
		case keywordOnly:
			position = noPosition
		case varArgs, varKeywords, unpackedKeywords:
			continue
		}
		switch result, isPositional, err := b.take(s, &p.field, position, p.mode != positionalOnly, missingKinds[p.mode]); {
		case err != nil:
			return object.Null, err
		case result.IsNull():
		case isPositional:
			args.Append(t, result)
		default:
			kwargs.SetStr(t, s.str(p.name), result)
		}
	}
	err := b.takeSurplus(s, n.positional, n.surplus, args)
	if err == nil {
		err = n.takeKeywords(s, &b, kwargs)
	}
	if err = cmp.Or(err, b.errs.Err()); err != nil {
		return object.Null, err
	}
	return t.Pack(t.Pack(args.Items...), kwargs.Value()), nil
}

// policy says what becomes of other keywords. Only arguments-v3 lets the caller choose.
func (n *argumentsNode) policy(s *state) extraPolicy {
	if !n.isV3 {
		return n.extra
	}
	return cmp.Or(s.extra, n.extra)
}

func (n *argumentsNode) takeKeywords(s *state, b *binder, kwargs *object.Dict) error {
	t := s.T
	if !n.unpacksKeywords {
		return b.keywords.eachUnused(s, &b.used, &b.errs, func(key, value object.Value) error {
			if n.keywords == nil && n.policy(s) != extraForbid {
				return nil
			}
			return b.takeKeyword(s, n.keywords != nil, n.keywords, key, value, kwargs)
		})
	}
	rest := t.NewDict()
	t.Hold(rest.Value())
	err := b.keywords.eachUnused(s, &b.used, &b.errs, func(key, value object.Value) error { return rest.Set(t, key, value) })
	if err != nil {
		return err
	}
	result, err := s.validateAs(input.Python, n.keywords, rest.Value())
	if err != nil {
		return b.errs.Add(err)
	}
	return kwargs.Merge(t, result)
}

// A signatureNode is arguments-v3. It also takes a mapping that has an entry for each parameter, *args and **kwargs included.
type signatureNode struct{ argumentsNode }

var misplacedParameters = [...]string{
	positionalOnly:      "Positional only parameter '%s' cannot follow other parameter kinds",
	positionalOrKeyword: "Positional or keyword parameter '%s' cannot follow variadic or keyword only parameters",
	varArgs:             "Variadic positional parameter '%s' cannot follow variadic or keyword only parameters",
	keywordOnly:         "Keyword only parameter '%s' cannot follow variadic keyword only parameter",
}

func (c *compiler) signature(d, config schema.Dict) node {
	n := &signatureNode{argumentsNode{label: "arguments-v3", naming: namingOf(d, config), extra: extraPolicyOf(d, config, extraForbid)}}
	n.isV3 = true
	seen, latest := map[string]bool{}, positionalOnly
	var hadDefault, hadKeywordOnly bool
	for i, v := range d.Need(names.arguments_schema).List(names.arguments_schema) {
		p, name := c.parameter(v, config)
		switch {
		case seen[name]:
			c.Failf("Duplicate parameter '%s'", name)
		case p.mode == varArgs && n.surplus != nil:
			c.Failf("Duplicate variadic positional parameter '%s'", name)
		case p.mode >= varKeywords && n.keywords != nil:
			c.Failf("Duplicate variadic keyword parameter '%s'", name)
		case p.mode < latest && p.mode < varKeywords:
			c.Failf(misplacedParameters[p.mode], name)
		case p.mode != keywordOnly && !hadKeywordOnly && hadDefault && !hasDefault(p.node):
			c.Failf("Required parameter '%s' follows parameter with default", name)
		case p.mode <= positionalOrKeyword:
			n.positional = i + 1
		case p.mode == varArgs:
			n.surplus = p.node
		case p.mode >= varKeywords:
			n.keywords, n.unpacksKeywords = p.node, p.mode == unpackedKeywords
		}
		n.parameters = append(n.parameters, p)
		seen[name], latest = true, p.mode
		hadDefault, hadKeywordOnly = hadDefault || hasDefault(p.node), hadKeywordOnly || p.mode == keywordOnly
	}
	return n
}

func (n *signatureNode) validate(s *state, v object.Value) (object.Value, error) {
	if v.Is(argsKwargsType) {
		return n.argumentsNode.validate(s, v)
	}
	t := s.T
	s.partial = jsonparse.PartialOff
	m, ok, err := s.asMapping(v, false)
	if err != nil {
		return object.Null, err
	} else if !ok {
		return s.reject(failure.ArgumentsType, v)
	}
	b := binder{input: v, keywords: m, errs: failure.Collect(t)}
	defer b.errs.Close()
	defer s.leaveFields(s.enterFields(s.data))
	args, kwargs := t.NewList(nil), t.NewDict()
	t.Hold(args.Value(), kwargs.Value())
	b.naming, err = n.in(s)
	for i := 0; i < len(n.parameters) && err == nil; i++ {
		err = b.takeEntry(s, &n.parameters[i], args, kwargs)
	}
	if err == nil && n.policy(s) != extraIgnore {
		err = m.eachUnused(s, &b.used, &b.errs, func(key, value object.Value) error {
			if n.policy(s) != extraForbid {
				return nil
			}
			return b.errs.Reject(failure.ExtraForbidden, value, key)
		})
	}
	if err = cmp.Or(err, b.errs.Err()); err != nil {
		return object.Null, err
	}
	return t.Pack(t.Pack(args.Items...), kwargs.Value()), nil
}

// takeEntry validates the entry that a mapping has for a parameter.
func (b *binder) takeEntry(s *state, p *parameter, args *object.List, kwargs *object.Dict) error {
	t := s.T
	v, found, err := b.keywords.find(s, b.paths(&p.field))
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(v))
	if found != nil {
		b.used.add(s.str(found[0]))
	}
	switch {
	case found == nil && (p.mode == varArgs || p.mode == varKeywords):
		return nil
	case found == nil && p.mode == unpackedKeywords:
		v, err = s.validateAs(input.Python, p.node, t.NewDict().Value())
	case found == nil:
		if v, err = s.defaultOf(p.node); err != nil {
			return failure.At(t, err, s.at(p.name))
		} else if v.IsNull() {
			err = failure.New(t, missingKinds[p.mode], b.input)
		}
	case p.mode == varArgs:
		each := tupleNode{collection: collection{lengths: lengths{-1, -1}}, items: []node{p.node}, isAlwaysLax: true}
		v, err = each.validate(s, v)
	case p.mode == varKeywords:
		v, err = validateKeywords(s, p.node, v)
	default:
		v, err = p.node.validate(s, v)
	}
	switch t.Hold(v); {
	case err != nil:
		return b.errs.Add(b.place(&p.field, found).locate(s, err))
	case p.mode <= positionalOrKeyword:
		return args.Push(t, v)
	case p.mode == varArgs:
		return args.Extend(t, v)
	case p.mode == keywordOnly:
		return kwargs.Set(t, s.at(p.name), v)
	}
	return kwargs.Merge(t, v)
}

// validateKeywords validates the dict that stands for **kwargs.
func validateKeywords(s *state, n node, v object.Value) (object.Value, error) {
	d, ok := object.AsDict(v)
	if !ok || s.Kind == input.Strings && release.Is212(s.T) {
		return s.reject(failure.DictType, v)
	}
	m := mapping{value: v, dict: d}
	outer := s.Kind
	s.Kind = input.Python
	defer func() { s.Kind = outer }()
	b, kwargs := binder{errs: failure.Collect(s.T)}, s.T.NewDict()
	defer b.errs.Close()
	s.T.Hold(kwargs.Value())
	err := m.eachUnused(s, &b.used, &b.errs, func(key, value object.Value) error { return b.takeKeyword(s, true, n, key, value, kwargs) })
	return kwargs.Value(), cmp.Or(err, b.errs.Err())
}

type callNode struct {
	label
	arguments, result node // the second may be nil
	function          schema.Ref
}

func (c *compiler) call(d, config schema.Dict) node {
	n := &callNode{arguments: c.child(d, names.arguments_schema, config), result: c.optional(d, names.return_schema, config)}
	n.function = d.Need(names.function).Ref(names.function)
	name, function := d.Text(names.function_name), d.Get(names.function)
	if name == "" && c.Err == nil {
		if function.Type().FullName() == "functools.partial" {
			wrapped, err := c.T.GetAttr(function, names.func_)
			c.Fail(err)
			function = wrapped
		}
		name = "<unknown>"
		if own, ok := c.ownName(function); ok {
			name = own
		}
	}
	n.label = c.generic("call", name)
	return n
}

func (n *callNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	v, err := n.arguments.validate(s, v)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(v))
	var args []object.Value
	if pair, ok := object.AsTuple(v); ok && len(pair.Items) == 2 && pair.Items[0].IsA(object.TupleType) {
		args, v = object.Unchecked[object.Tuple](pair.Items[0]).Items, pair.Items[1]
	}
	kwargs, ok := object.AsDict(v)
	if !ok {
		return object.Null, t.TypeErrorf("Arguments validator should return a tuple of (args, kwargs) or a dict of kwargs")
	}
	if v, err = t.CallDict(s.at(n.function), args, kwargs); err != nil || n.result == nil {
		return v, err
	}
	v, err = s.validateAs(input.Python, n.result, v)
	return v, failure.At(t, err, names.return_.Value())
}
