package object

import (
	"fmt"
	"slices"
	"testing"
)

func (r trial) names(count int) (names []*Str) {
	for i := range count {
		names = append(names, r.thread.InternText(fmt.Sprint("name", i)))
	}
	return names
}

// attributesOf lists an instance's attributes without changing how it stores them.
func attributesOf(v Value) (pairs []pair) {
	switch shape := v.Attrs().Shape(); {
	case shape.IsDict():
		return pairsOf(v.AttrDict())
	case shape != nil:
		for _, name := range shape.names {
			pairs = append(pairs, pair{name.Value(), v.OwnAttr(name)})
		}
	}
	return pairs
}

func TestInstancesKeepTheirOwnAttributesInOrder(t *testing.T) {
	forSeeds(t, func(r trial) {
		thread, class, names := r.thread, r.newClass(), r.names(1+r.IntN(2*maxShapeNames))
		instances, models := make([]Value, 6), make([][]pair, 6)
		for range 1500 {
			i, name, value := r.IntN(len(instances)), names[r.IntN(len(names))], Int(r.Int64())
			if instances[i].IsNull() || r.IntN(100) == 0 {
				instances[i], models[i] = thread.NewInstance(class), nil
			}
			switch at := slices.IndexFunc(models[i], func(p pair) bool { return p.key == name.Value() }); {
			case r.IntN(200) == 0:
				thread.InstanceDict(instances[i])
			case at < 0:
				must(0, thread.SetAttr(instances[i], name, value))
				models[i] = append(models[i], pair{name.Value(), value})
			case r.IntN(2) == 0:
				must(0, thread.SetAttr(instances[i], name, value))
				models[i][at].value = value
			default:
				must(0, thread.SetAttr(instances[i], name, Null))
				models[i] = slices.Delete(models[i], at, at+1)
			}
			for i, v := range instances {
				if !v.IsNull() && !slices.Equal(attributesOf(v), models[i]) {
					r.Fatalf("instance %d has %v, want %v", i, attributesOf(v), models[i])
				}
			}
		}
		if class.shapeCount > maxShapesPerType {
			r.Errorf("the class has %d shapes", class.shapeCount)
		}
	})
}

func TestInstancesWithTheSameNamesShareAShape(t *testing.T) {
	forSeeds(t, func(r trial) {
		thread, class, names := r.thread, r.newClass(), r.names(2+r.IntN(10))
		direct, roundabout := thread.NewInstance(class), thread.NewInstance(class)
		extra := names[r.IntN(len(names))]
		for _, name := range names {
			if thread.SetOwnAttr(roundabout, name, None); name != extra {
				thread.SetOwnAttr(direct, name, None)
			}
		}
		thread.deleteOwnAttr(roundabout, extra)
		if shape := direct.Attrs().Shape(); shape.IsDict() || shape != roundabout.Attrs().Shape() {
			r.Error("the shapes differ")
		}
	})
}

func TestCachedLookupsFollowEveryChangeOfAClass(t *testing.T) {
	forSeeds(t, func(r trial) {
		classes, names := []*Type{r.newClass()}, r.names(4)
		for range 300 {
			class, name := classes[r.IntN(len(classes))], names[r.IntN(len(names))]
			switch choice := r.IntN(10); {
			case choice == 0:
				classes = append(classes, r.newClass(class.Value(), r.newClass().Value()))
			case choice < 4 && !class.Dict().GetStr(name).IsNull():
				must(0, r.thread.SetAttr(class.Value(), name, Null))
			default:
				must(0, r.thread.SetAttr(class.Value(), name, Int(r.Int64())))
			}
			for _, class := range classes {
				if got, want := class.Lookup(name), class.search(name); got != want {
					r.Fatalf("found %v, want %v", got, want)
				}
			}
		}
	})
}
