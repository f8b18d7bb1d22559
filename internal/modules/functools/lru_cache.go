package functools

import "github.com/subpy/subpy/internal/engine/object"

//py:type functools._lru_cache_wrapper dict weakref method
//py:doc A callable that remembers the results of another, and forgets those least recently used.
type lruCache struct {
	object.Header
	function     object.Value
	infoType     object.Value
	results      *object.Dict // least recently used first
	capacity     int          // or unbounded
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
	c.function, c.infoType, c.results, c.capacity, c.typed = function, infoType, t.NewDict(), capacity, typed
	return c, nil
}

func (c *lruCache) keyFor(t *object.Thread, args object.Args) object.Value {
	positional := args.Positional()
	if args.Keywords == nil && !c.typed {
		if len(positional) == 1 && (positional[0].Is(object.IntType) || positional[0].Is(object.StrType)) {
			return positional[0]
		}
		return t.Pack(positional...)
	}
	var room [16]object.Value
	parts := append(room[:0], positional...)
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
	return t.Pack(parts...)
}

//py:slot Call
func (c *lruCache) call(t *object.Thread, args object.Args) (object.Value, error) {
	if c.capacity == 0 {
		c.misses++
		return t.CallVector(c.function, args.Values, args.Keywords)
	}
	key := c.keyFor(t, args)
	defer t.Release(t.Hold(key))
	hash, err := t.Hash(key)
	if err != nil {
		return object.Null, err
	}
	result, err := c.results.GetHashed(t, key, hash, c.capacity != unbounded)
	if err != nil {
		return object.Null, err
	}
	if !result.IsNull() {
		c.hits++
		return result, nil
	}
	c.misses++
	if result, err = t.CallVector(c.function, args.Values, args.Keywords); err != nil {
		return object.Null, err
	}
	t.Hold(result)
	err = c.results.AddHashed(t, key, hash, result)
	if c.capacity != unbounded && c.results.Len() > c.capacity {
		c.results.PopEnd(false)
	}
	return result, err
}

//py:method cache_info()
//py:doc Return the numbers of hits and misses, and the greatest and present sizes.
func (c *lruCache) info(t *object.Thread) (object.Value, error) {
	capacity := object.None
	if c.capacity != unbounded {
		capacity = object.Int(c.capacity)
	}
	return t.Call(c.infoType, object.Int(c.hits), object.Int(c.misses), capacity, object.Int(c.results.Len()))
}

//py:method cache_clear()
//py:doc Forget every result, and the statistics.
func (c *lruCache) clear() {
	c.results.Clear()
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
