// Package serialize turns Python objects into plainer ones, or into JSON, as a core schema describes.
//
// A schema is compiled to a tree of nodes. A node decides what a value stands for, and hands that to the run's output, which
// builds objects, writes JSON or makes the key of a JSON object. So each rule is written once for all three. A value that no
// schema describes, or that does not fit its schema, is inferred: it is serialized by its own class.
package serialize

//go:generate go run github.com/subpy/subpy/internal/tools/pygen
