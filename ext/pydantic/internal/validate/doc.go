// Package validate is SchemaValidator. It compiles a core schema into a tree of nodes, and runs that on Python objects,
// on parsed JSON or on strings.
package validate

//go:generate go run github.com/subpy/subpy/internal/tools/pygen
