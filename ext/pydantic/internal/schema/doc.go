// Package schema reads pydantic's core schemas, for the packages that compile them into validators and serializers.
//
// What they compile is a plan: Go data that never changes and refers to no object of the interpreter. It names the classes,
// functions and defaults that it needs by a [Ref] into a [Table]. So the heap walk sees one flat list, and all the copies of
// a template share the plan.
package schema

//go:generate go run github.com/subpy/subpy/internal/tools/pygen
