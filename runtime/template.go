package runtime

import (
	"context"
	"errors"
	"fmt"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
)

// A Template is a frozen copy of an interpreter's state. Its copies start with the same modules and globals without
// importing anything, and each takes over an object only when it first touches it. Any goroutine may use it.
type Template struct {
	template *actor.Template
}

// A CopyError says that an interpreter cannot be a template, because it has something that cannot be copied.
type CopyError struct {
	// Path leads to the object from a module, as in shop.db.connection. It is empty if no module leads to it.
	Path string
	// Type is the object's class. It is empty if the obstacle is no object.
	Type string
	// What says what the obstacle is, such as "an open socket".
	What string
}

func (e *CopyError) Error() string {
	switch {
	case e.Type == "":
		return "cannot make a template of an interpreter that has " + e.What
	case e.Path == "":
		return fmt.Sprintf("cannot make a template: a %s is %s", e.Type, e.What)
	}
	return fmt.Sprintf("cannot make a template: %s, a %s, is %s", e.Path, e.Type, e.What)
}

// NewTemplate freezes the state of in, once that has finished the call in hand. The interpreter goes on unchanged, and may
// itself be a copy. The hooks of os.register_at_fork run in it as they would around a fork.
//
// An open file or socket, a running thread and whatever else cannot be copied give a [*CopyError].
func (rt *Runtime) NewTemplate(ctx context.Context, in *interp.Interpreter) (*Template, error) {
	template, err := rt.actors.NewTemplate(ctx, actor.Faces.Actor(in))
	if refusal, ok := errors.AsType[*object.Refusal](err); ok {
		return nil, (*CopyError)(refusal)
	} else if err != nil {
		return nil, err
	}
	return &Template{template}, nil
}

// NewInterpreter starts a copy, which has the template's modules, globals, sys.path and [interp.Options]. Its rights, limits,
// streams, environment, working directory and Go modules come from c alone. Folders of c.Path that the template did not have
// go first on sys.path, and c.Options.Args replaces sys.argv.
//
// The hooks that os.register_at_fork has for a child run in the copy. The context bounds only this call.
func (tpl *Template) NewInterpreter(ctx context.Context, c interp.Config) (*interp.Interpreter, error) {
	config, err := actorConfig(c)
	if err != nil {
		return nil, err
	}
	a, err := tpl.template.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	return face(a), nil
}

// Close refuses new copies with [interp.ErrClosed]. Those that exist go on, and the template's memory lasts as long as they do.
// It may be called again, and always returns nil.
func (tpl *Template) Close() error {
	tpl.template.Close()
	return nil
}
