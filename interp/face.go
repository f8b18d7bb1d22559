package interp

import (
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

func init() {
	actor.Faces.Interpreter, actor.Faces.Queue = interpreterFace, queueFace
	actor.Faces.Actor = func(in any) *actor.Actor { return in.(*Interpreter).actor }
	actor.Faces.Definition = func(module any) *object.ModuleDef { return module.(*Module).def }
	actor.Faces.Tree = treeOf
	actor.Faces.ParkLoop = parkLoop
}

func interpreterFace(a *actor.Actor) any { return a.Face.Get(func() any { return &Interpreter{a} }) }

func queueFace(q *actor.Queue) any { return q.Face.Get(func() any { return &Queue{q} }) }
