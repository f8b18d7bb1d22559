package object

// hashedKeys is a container that has already hashed its keys: a set, or else a dict.
type hashedKeys struct {
	set  *Set
	dict *Dict
}

// asHashedKeys accepts a set, a frozenset or an exact dict.
func asHashedKeys(v Value) (hashedKeys, bool) {
	if v.Is(DictType) {
		return hashedKeys{dict: Unchecked[Dict](v)}, true
	}
	set, ok := AsAnySet(v)
	return hashedKeys{set: set}, ok
}

func (k hashedKeys) Len() int {
	if k.set != nil {
		return k.set.Len()
	}
	return k.dict.Len()
}

// next is like Dict.NextEntry, but gives the key's hash.
func (k hashedKeys) next(position int) (key Value, hash int64, next int) {
	if k.set != nil {
		for table := k.set.table; position < len(table); position++ {
			if e := &table[position]; !e.IsNull() {
				return e.Value(), e.hash(), position + 1
			}
		}
	} else if key, _, next = k.dict.NextEntry(position); !key.IsNull() {
		hash = k.dict.entries[next-1].key.hash()
	}
	return key, hash, next
}

func (k hashedKeys) containsHashed(t *Thread, key Value, hash int64) (bool, error) {
	if k.set != nil {
		return k.set.containsHashed(t, key, hash)
	}
	i, err := k.dict.find(t, key, hash)
	return i >= 0, err
}

// eachHashed calls visit with each item of iterable and its hash, until it returns false or fails.
func (t *Thread) eachHashed(iterable Value, visit func(key Value, hash int64) (bool, error)) error {
	if keys, ok := asHashedKeys(iterable); ok {
		mark, more, err := t.Hold(iterable), true, error(nil)
		for key, hash, i := keys.next(0); !key.IsNull() && more && err == nil; key, hash, i = keys.next(i) {
			if more, err = visit(key, hash); err == nil {
				err = t.Poll()
			}
		}
		t.Release(mark)
		return err
	}
	for key, err := range t.Items(iterable) {
		if err != nil {
			return err
		}
		hash, err := t.hashElement(key)
		if err != nil {
			return err
		}
		if more, err := visit(key, hash); !more || err != nil {
			return err
		}
	}
	return nil
}
