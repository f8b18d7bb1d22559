package codec

import (
	"iter"
	"slices"
)

// A Registry holds one interpreter's codec search functions, the codecs they have found, and
// its error handlers. V is the type that the interpreter uses for all three.
//
// The zero Registry is empty and ready to use. It is not safe for concurrent use, but a search
// function may call back into it.
type Registry[V comparable] struct {
	searchPath []V
	cache      map[string]V // by normalised name
	handlers   map[string]V
}

// Register adds a search function after the others. Codecs already found stay cached.
func (r *Registry[V]) Register(search V) { r.searchPath = append(r.searchPath, search) }

// Unregister removes a search function and empties the cache. If the function is not
// registered, it does nothing.
func (r *Registry[V]) Unregister(search V) {
	if i := slices.Index(r.searchPath, search); i >= 0 {
		// A look-up may be ranging over the old slice.
		r.searchPath = slices.Concat(r.searchPath[:i], r.searchPath[i+1:])
		clear(r.cache)
	}
}

// Lookup returns the codec for an encoding. Unless one is cached, it has ask put the normalised
// name to each search function in turn, and caches the first codec found. If there is none the
// error is an [*UnknownEncodingError]; an error from ask is returned unchanged.
func (r *Registry[V]) Lookup(name string, ask func(search V, normalized string) (codec V, found bool, err error)) (V, error) {
	var buf [32]byte
	if codec, ok := r.cache[string(appendNormalized(buf[:0], name))]; ok {
		return codec, nil
	}
	var none V
	key := Normalize(name)
	for _, search := range r.searchPath {
		codec, found, err := ask(search, key)
		if err != nil {
			return none, err
		}
		if found {
			put(&r.cache, key, codec)
			return codec, nil
		}
	}
	return none, &UnknownEncodingError{Name: name}
}

// RegisterHandler gives an error handler a name, which is case-sensitive.
func (r *Registry[V]) RegisterHandler(name string, handler V) { put(&r.handlers, name, handler) }

// UnregisterHandler forgets an error handler, and reports whether there was one.
func (r *Registry[V]) UnregisterHandler(name string) bool {
	_, ok := r.handlers[name]
	delete(r.handlers, name)
	return ok
}

// Handler returns the error handler registered under name. Where there is none, the name may
// still be that of a [StandardHandler].
func (r *Registry[V]) Handler(name string) (handler V, ok bool) {
	handler, ok = r.handlers[name]
	return handler, ok
}

// Values yields everything that the registry keeps alive.
func (r *Registry[V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, v := range r.searchPath {
			if !yield(v) {
				return
			}
		}
		for _, m := range [...]map[string]V{r.cache, r.handlers} {
			for _, v := range m {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Map returns a new registry with the same names, in which each value is replaced by what convert makes of it.
func (r *Registry[V]) Map(convert func(V) V) (mapped Registry[V]) {
	for _, search := range r.searchPath {
		mapped.Register(convert(search))
	}
	for name, v := range r.cache {
		put(&mapped.cache, name, convert(v))
	}
	for name, v := range r.handlers {
		put(&mapped.handlers, name, convert(v))
	}
	return mapped
}

// NameBytes returns the total length of the names under which it holds codecs and error handlers.
func (r *Registry[V]) NameBytes() (total int) {
	for _, m := range [...]map[string]V{r.cache, r.handlers} {
		for name := range m {
			total += len(name)
		}
	}
	return total
}

func put[V any](m *map[string]V, key string, v V) {
	if *m == nil {
		*m = make(map[string]V)
	}
	(*m)[key] = v
}
