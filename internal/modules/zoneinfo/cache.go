package zoneinfo

import "github.com/subpy/subpy/internal/engine/object"

// caches are those of ZoneInfo itself. Each subclass has a weak one of its own, as an attribute.
//
//py:state
type caches struct {
	weak   object.Value // a WeakValueDictionary of every zone that is in use
	recent *object.Dict // keeps the last few alive, with the newest last
}

const maxRecent = 8

var cachesKey = object.NewStateKey[caches]()

func newWeakCache(t *object.Thread) (object.Value, error) {
	return t.CallImported("weakref", names.WeakValueDictionary)
}

// cachesOf returns the caches of a class. A subclass has no recent zones.
func cachesOf(t *object.Thread, cls *object.Type) (caches, error) {
	if cls != zoneType {
		weak, err := t.GetAttr(cls.Value(), names._weak_cache)
		return caches{weak: weak}, err
	}
	c := cachesKey.Get(t)
	if c.recent == nil {
		weak, err := newWeakCache(t)
		if err != nil {
			return caches{}, err
		}
		if c.recent == nil { // another thread may have been first
			c.weak, c.recent = weak, t.NewDict()
		}
	}
	return *c, nil
}

//py:classmethod ZoneInfo.__init_subclass__(*args, **kwargs)
//py:doc Give a subclass a cache of its own.
func initSubclass(t *object.Thread, cls *object.Type, _ object.Args) error {
	weak, err := newWeakCache(t)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(weak))
	return t.SetAttr(cls.Value(), names._weak_cache, weak)
}

//py:new ZoneInfo(key)
func newZone(t *object.Thread, cls *object.Type, key object.Value) (object.Value, error) {
	c, err := cachesOf(t, cls)
	if err != nil {
		return object.Null, err
	}
	if c.recent == nil {
		return c.shared(t, cls, key)
	}
	z, err := c.recent.Get(t, key)
	if err == nil && z.IsNull() {
		z, err = c.shared(t, cls, key)
	}
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(z))
	return z, c.remember(t, key, z)
}

// shared returns the one zone for a key, and loads it if none is in use.
func (c caches) shared(t *object.Thread, cls *object.Type, key object.Value) (object.Value, error) {
	defer t.Release(t.Hold(c.weak))
	found, err := t.CallMethod(c.weak, names.get, key, object.None)
	if err == nil && found.IsNone() {
		var z *zone
		if z, err = uncached(t, cls, key); err == nil {
			z.isCached = true
			t.Hold(z.Value())
			found, err = t.CallMethod(c.weak, names.setdefault, key, z.Value())
		}
	}
	if err == nil && !found.IsA(cls) {
		err = t.Errorf(object.RuntimeError, "Unexpected instance of %s in %s weak cache for key %s", found.TypeName(), cls.ShortName(), key)
	}
	return found, err
}

func (c caches) remember(t *object.Thread, key, z object.Value) error {
	if known, err := c.recent.MoveToEnd(t, key, true); err != nil || known {
		return err
	}
	if c.recent.Len() >= maxRecent {
		c.recent.PopEnd(false)
	}
	return c.recent.Set(t, key, z)
}

//py:classmethod ZoneInfo.clear_cache(*, only_keys=None)
//py:doc Forget the zones with the given keys, or all of them.
func clearCache(t *object.Thread, cls *object.Type, keys object.Value) error {
	c, err := cachesOf(t, cls)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(c.weak))
	if keys.IsNone() {
		if c.recent != nil {
			c.recent.Clear()
		}
		_, err = t.CallMethod(c.weak, names.clear)
		return err
	}
	for key, err := range t.Items(keys) {
		if err == nil && c.recent != nil {
			_, err = c.recent.Pop(t, key)
		}
		if err == nil {
			_, err = t.CallMethod(c.weak, names.pop, key, object.None)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
