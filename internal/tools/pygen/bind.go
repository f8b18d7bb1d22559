package main

import (
	"fmt"
	"strings"
)

// takesRawArgs reports whether the function's last parameter is an object.Args.
func (fn *target) takesRawArgs() bool {
	return len(fn.params) > 0 && fn.params[len(fn.params)-1].is("Args")
}

// arity returns how many Go parameters the signature fills.
func (sig *signature) arity(fn *target) int {
	n := len(sig.params)
	if fn.takesRawArgs() {
		return n + 1
	}
	for _, present := range []bool{sig.varArgs, sig.varKeywords} {
		if present {
			n++
		}
	}
	return n
}

// bind emits the glue that matches a call's arguments to sig and calls fn. It returns the glue's name.
func (g *generator) bind(fn *target, sig *signature, glue, name, owner string) string {
	variable := "glue_" + glue + "_signature"
	raw := fn.takesRawArgs()
	if !raw || len(sig.params) > 0 {
		g.printf("var %s = §Signature{%s}\n\n", variable, sig.literal(name, owner))
		fn.preparations.WriteString(sig.bindingCode(variable, raw, fn.wire.failure()))
	}
	for i, p := range sig.params {
		if i == sig.positional && sig.varArgs {
			g.pass(fn, "rest")
		}
		g.passParam(fn, i, p, func(want, value string) string {
			if p.fallback == "None" {
				want += " or None"
			}
			return fmt.Sprintf("%s.Mismatch(t, %d, %q, %s)", variable, i, want, value)
		})
	}
	if raw {
		g.pass(fn, fmt.Sprintf("§Args{Values: args[%d:], Keywords: keywords}", len(sig.params)))
		return g.function(glue, fn.wire, g.finish(fn))
	}
	if sig.varArgs && sig.positional == len(sig.params) {
		g.pass(fn, "rest")
	}
	if sig.varKeywords {
		g.pass(fn, "extra")
	}
	return g.function(glue, fn.wire, g.finish(fn))
}

// bindingCode returns statements that leave the arguments in a, rest and extra. A plain positional
// call, which is the usual one, skips Signature.Bind.
func (sig *signature) bindingCode(variable string, raw bool, failure string) string {
	var code strings.Builder
	n, least := len(sig.params), sig.leastPositional()
	fmt.Fprintf(&code, "var a [%d]§Value\n", n)
	var conditions []string
	switch {
	case raw: // the parameters before Args are positional-only and required
		conditions = append(conditions, fmt.Sprintf("len(§Args{Values: args, Keywords: keywords}.Positional()) >= %d", n))
	case least < 0:
		conditions = append(conditions, "false")
	case least == sig.positional && !sig.varArgs:
		conditions = append(conditions, "keywords == nil", fmt.Sprintf("len(args) == %d", least))
	default:
		conditions = append(conditions, "keywords == nil")
		if least > 0 {
			conditions = append(conditions, fmt.Sprintf("len(args) >= %d", least))
		}
		if !sig.varArgs {
			conditions = append(conditions, fmt.Sprintf("len(args) <= %d", sig.positional))
		}
	}
	rest, extra := "_", "_"
	if sig.varArgs && !raw {
		rest = "rest"
		code.WriteString("var rest []§Value\n")
	}
	if sig.varKeywords && !raw {
		extra = "extra"
		code.WriteString("var extra *§Dict\n")
	}
	fmt.Fprintf(&code, "if %s {\n", strings.Join(conditions, " && "))
	for i := range sig.positional {
		if i < least {
			fmt.Fprintf(&code, "a[%d] = args[%[1]d]\n", i)
		} else {
			fmt.Fprintf(&code, "if len(args) > %d {\na[%[1]d] = args[%[1]d]\n}\n", i)
		}
	}
	if rest != "_" {
		fmt.Fprintf(&code, "rest = args[min(%d, len(args)):]\n", sig.positional)
	}
	fmt.Fprintf(&code, "} else {\nvar err error\nif %s, %s, err = %s.Bind(t, a[:], args, keywords); err != nil {\n%serr\n}\n}\n",
		rest, extra, variable, failure)
	return code.String()
}

// passParam converts the i-th bound argument, or supplies its default.
func (g *generator) passParam(fn *target, i int, p param, wrong mismatch) {
	t, value := g.next(fn), fmt.Sprintf("a[%d]", i)
	isCustom := !t.isBasic() && t.native == nil
	switch {
	case p.fallback == "" || p.fallback == "?" && t.is("Value"):
		g.passValue(fn, value, wrong)
	case p.fallback != "?" && (isCustom || t.native != nil && p.fallback != "None"):
		fmt.Fprintf(&fn.preparations, "if %s.IsNull() {\n%[1]s = %s\n}\n", value, valueLiteral(p.fallback))
		g.passValue(fn, value, wrong)
	default:
		name := fmt.Sprint("p", len(fn.arguments))
		g.qualify(t, "")
		initial, omitted := "", "IsNull"
		if p.fallback == "None" {
			omitted = "IsAbsent"
		} else if p.fallback != "?" {
			initial = " = " + goLiteral(p.fallback)
		}
		fmt.Fprintf(&fn.preparations, "var %s %s%s\nif !%s.%s() {\n%s%[1]s = given\n}\n",
			name, t.text, initial, value, omitted, g.unbox(t, "given", value, fn.wire.failure(), wrong))
		g.pass(fn, name)
	}
}
