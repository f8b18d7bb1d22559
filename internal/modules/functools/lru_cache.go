package functools

import "github.com/subpy/subpy/internal/engine/object"

//py:type functools._lru_cache_wrapper dict weakref method
//py:doc A callable that remembers the results of another, and forgets those least recently used.
type lruCache struct {
	object.Header
	function     object.Value
	infoType     object.Value
	results      lruTable
	capacity     int // or unbounded
	typed        bool
	hits, misses int
}

const unbounded = -1

// keywordMark parts the positional arguments in a key from the keyword arguments. No caller can pass it.
var keywordMark = (&placeholder{object.SharedHeader(placeholderType)}).Value()

//py:new _lru_cache_wrapper(user_function, maxsize, typed, cache_info_type)
func newLRUCache(t *object.Thread, cls *object.Type, function, maxSize object.Value, typed bool, infoType object.Value) (*lruCache, error) {
	capacity := unbounded
	switch {
	case !function.IsCallable():
		return nil, t.TypeErrorf("the first argument must be callable")
	case maxSize.HasIndex():
		n, err := t.ToSize(maxSize, object.OverflowError)
		if err != nil {
			return nil, err
		}
		capacity = max(n, 0)
	case !maxSize.IsNone():
		return nil, t.TypeErrorf("maxsize should be integer or None")
	}
	c := object.New[lruCache](t, cls)
	c.function, c.infoType, c.capacity, c.typed = function, infoType, capacity, typed
	return c, nil
}

//py:slot Call
func (c *lruCache) call(t *object.Thread, args object.Args) (object.Value, error) {
	switch parts := args.Values; {
	case c.capacity == 0:
		c.misses++
		return t.CallVector(c.function, args.Values, args.Keywords)
	case args.Keywords == nil && !c.typed:
		isBare := len(parts) == 1 && (parts[0].Is(object.IntType) || parts[0].Is(object.StrType))
		return c.recall(t, &key{parts: parts, isBare: isBare}, args)
	}
	var room [16]object.Value
	parts := c.appendParts(room[:0], args)
	defer t.Release(t.Hold(parts[len(args.Positional()):]...))
	return c.recall(t, &key{parts: parts}, args)
}

// appendParts spells out a key that has keywords or types.
func (c *lruCache) appendParts(parts []object.Value, args object.Args) []object.Value {
	positional := args.Positional()
	parts = append(parts, positional...)
	for i, value := range args.Values[len(positional):] {
		if i == 0 {
			parts = append(parts, keywordMark)
		}
		parts = append(parts, args.Keywords.Items[i], value)
	}
	if c.typed {
		for _, value := range args.Values {
			parts = append(parts, value.Type().Value())
		}
	}
	return parts
}

func (c *lruCache) recall(t *object.Thread, k *key, args object.Args) (object.Value, error) {
	if err := k.computeHash(t); err != nil {
		return object.Null, err
	}
	i, err := c.results.find(t, k)
	switch {
	case err != nil:
		return object.Null, err
	case i == 0:
		return c.compute(t, k, args)
	case c.capacity != unbounded:
		c.results.renew(i)
	}
	c.hits++
	return c.results.entries[i].result.Get(t), nil
}

func (c *lruCache) compute(t *object.Thread, k *key, args object.Args) (object.Value, error) {
	c.misses++
	changes := c.results.changes
	result, err := t.CallVector(c.function, args.Values, args.Keywords)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(result))
	if c.results.changes != changes { // a nested call may have had the same key
		if i, err := c.results.find(t, k); i != 0 || err != nil {
			return result, err
		}
	}
	kept := k.value(t)
	t.Hold(kept)
	return result, c.results.add(t, kept, k.hash, result, c.capacity)
}

//py:method cache_info()
//py:doc Return the numbers of hits and misses, and the greatest and present sizes.
func (c *lruCache) info(t *object.Thread) (object.Value, error) {
	capacity := object.None
	if c.capacity != unbounded {
		capacity = object.Int(c.capacity)
	}
	return t.Call(c.infoType, object.Int(c.hits), object.Int(c.misses), capacity, object.Int(c.results.size()))
}

//py:method cache_clear()
//py:doc Forget every result, and the statistics.
func (c *lruCache) clear() {
	c.results.clear()
	c.hits, c.misses = 0, 0
}

//py:method __reduce__()
func (c *lruCache) reduce(t *object.Thread) (object.Value, error) {
	return t.GetAttr(c.Value(), names.__qualname__)
}

//py:method __copy__()
func (c *lruCache) copy() *lruCache { return c }

//py:method __deepcopy__(memo, /)
func (c *lruCache) deepCopy(_ object.Value) *lruCache { return c }
