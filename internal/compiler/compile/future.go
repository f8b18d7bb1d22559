package compile

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func (c *compiler) futureAnnotations() bool { return c.Future&bc.FlagFutureAnnotations != 0 }

func isFuture(s *syntax.ImportFrom) bool { return s.Level == 0 && s.Module == "__future__" }

// readFutures applies the future statements at the start of a module.
func (c *compiler) readFutures(tree syntax.Mod) {
	var body []syntax.Stmt
	switch tree := tree.(type) {
	case *syntax.Module:
		body = tree.Body
	case *syntax.Interactive:
		body = tree.Body
	}
	if docstring(body) != nil {
		body = body[1:]
	}
	for _, stmt := range body {
		s, ok := stmt.(*syntax.ImportFrom)
		if !ok || !isFuture(s) {
			return
		}
		for _, feature := range s.Names {
			c.enableFuture(feature)
		}
		c.lastFuture = s.Pos
	}
}

func (c *compiler) enableFuture(feature *syntax.Alias) {
	switch feature.Name {
	case "nested_scopes", "generators", "division", "absolute_import", "with_statement",
		"print_function", "unicode_literals", "generator_stop":
	case "barry_as_FLUFL":
		c.Future |= bc.FlagFutureBarry
	case "annotations":
		c.Future |= bc.FlagFutureAnnotations
	case "braces":
		c.fail(feature.Pos, "not a chance")
	default:
		c.fail(feature.Pos, "future feature %.100s is not defined", feature.Name)
	}
}

// checkFuturePlace rejects a future statement that readFutures did not reach.
func (c *compiler) checkFuturePlace(s *syntax.ImportFrom) {
	last := c.lastFuture
	if isFuture(s) && (s.Line > last.EndLine || s.Line == last.EndLine && s.Col > last.EndCol) {
		c.fail(s.Pos, "from __future__ imports must occur at the beginning of the file")
	}
}
