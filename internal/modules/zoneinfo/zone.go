// Package zoneinfo is the module _zoneinfo. The library's zoneinfo package finds and unpacks the files.
//
// Offsets are in seconds east of UTC. Moments are in seconds since 1970, in UTC or on a wall clock.
package zoneinfo

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/datetime"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _zoneinfo.
var Module = &object.ModuleDef{
	Name:  "_zoneinfo",
	Doc:   "The time zones of the IANA database.",
	Types: []*object.Type{zoneType},
}

//py:type zoneinfo.ZoneInfo base=datetime.TZInfoType subclassable weakref
//py:doc A time zone of the IANA database.
type zone struct {
	datetime.TZInfo
	history
	key      object.Value `py:"key"`
	file     *object.Str  // the repr of what from_file was given
	isCached bool
}

//py:classmethod ZoneInfo.no_cache(key)
//py:doc Return a new zone, whatever is in the cache.
func uncached(t *object.Thread, cls *object.Type, key object.Value) (*zone, error) {
	file, err := t.CallImported("zoneinfo._tzpath", names.find_tzfile, key)
	switch {
	case err != nil:
	case file.IsNone():
		file, err = t.CallImported("zoneinfo._common", names.load_tzdata, key)
	default:
		file, err = t.CallImported("_io", names.open, file, t.Text("rb"))
	}
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(file))
	z, err := load(t, cls, file, key)
	if err != nil {
		t.HoldError(err)
	} else {
		t.Hold(z.Value())
	}
	if _, closing := t.CallMethod(file, names.close); err == nil {
		err = closing
	}
	return z, err
}

//py:classmethod ZoneInfo.from_file(file_obj, /, key=None)
//py:doc Return a new zone from a binary file in TZif format.
func fromFile(t *object.Thread, cls *object.Type, file, key object.Value) (*zone, error) {
	z, err := load(t, cls, file, key)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(z.Value()))
	z.file, err = t.Repr(file)
	return z, err
}

// periodOf returns what holds at a local time. None stands for any time, and all its answers
// are None unless the zone has never changed.
func (z *zone) periodOf(t *object.Thread, dt object.Value) (*period, error) {
	if dt.IsNone() {
		if z.isFixed() {
			return &z.rule.standard, nil
		}
		return &period{utcOffset: object.None, dst: object.None, name: object.None}, nil
	}
	moment, fold, ok := datetime.WallSeconds(dt)
	if !ok {
		var err error
		if moment, err = wallSecondsOfLookalike(t, dt); err != nil {
			return nil, err
		}
	}
	return z.atWall(moment, fold), nil
}

// wallSecondsOfLookalike serves the classes that wrap a datetime and do not derive from it.
func wallSecondsOfLookalike(t *object.Thread, dt object.Value) (int64, error) {
	const epochOrdinal = 719_163
	var total int64
	add := func(v object.Value, err error, unit int64) error {
		if err != nil {
			return err
		}
		defer t.Release(t.Hold(v))
		n, err := t.ToInt32(v)
		total += int64(n) * unit
		return err
	}
	v, err := t.CallMethod(dt, names.toordinal)
	err = add(v, err, day)
	for i, name := range []*object.Str{names.hour, names.minute, names.second} {
		if err == nil {
			v, err = t.GetAttr(dt, name)
			err = add(v, err, [...]int64{hour, minute, 1}[i])
		}
	}
	return total - epochOrdinal*day, err
}

//py:method utcoffset(dt, /)
//py:doc Return how far the zone is ahead of UTC at dt.
func (z *zone) utcOffset(t *object.Thread, dt object.Value) (object.Value, error) {
	p, err := z.periodOf(t, dt)
	if err != nil {
		return object.Null, err
	}
	return p.utcOffset, nil
}

//py:method dst(dt, /)
//py:doc Return the adjustment for summer time at dt.
func (z *zone) dst(t *object.Thread, dt object.Value) (object.Value, error) {
	p, err := z.periodOf(t, dt)
	if err != nil {
		return object.Null, err
	}
	return p.dst, nil
}

//py:method tzname(dt, /)
//py:doc Return the zone's abbreviation at dt.
func (z *zone) name(t *object.Thread, dt object.Value) (object.Value, error) {
	p, err := z.periodOf(t, dt)
	if err != nil {
		return object.Null, err
	}
	return p.name, nil
}

//py:method fromutc(dt, /)
//py:doc Return the local time at which UTC has the fields of dt.
func (z *zone) fromUTC(t *object.Thread, dt object.Value) (object.Value, error) {
	return z.Localize(t, dt, func(moment int64) (object.Value, bool) {
		p, fold := z.atUTC(moment)
		return p.utcOffset, fold
	})
}

//py:slot Repr
func (z *zone) repr(t *object.Thread) (object.Value, error) {
	if z.key.IsNone() && z.file != nil {
		return t.Text(z.Value().TypeName() + ".from_file(" + z.file.Text() + ")"), nil
	}
	text, err := t.Sprintf("%s(key=%s)", z.Value().TypeName(), z.key)
	return t.Text(text), err
}

//py:slot Str
func (z *zone) str(t *object.Thread) (object.Value, error) {
	if z.key.IsNone() {
		return z.repr(t)
	}
	return z.key, nil
}

//py:method __reduce__()
func (z *zone) reduce(t *object.Thread) (object.Value, error) {
	if z.file != nil {
		refusal, err := t.CallImported("pickle", names.PicklingError, t.Text("Cannot pickle a ZoneInfo file from a file stream."))
		if err != nil {
			return object.Null, err
		}
		return object.Null, t.RaiseValue(refusal)
	}
	restore, err := t.GetAttr(z.Value(), names._unpickle)
	if err != nil {
		return object.Null, err
	}
	fromCache := 0 // not a bool, as in CPython's pickles
	if z.isCached {
		fromCache = 1
	}
	return t.Pack(restore, t.Pack(z.key, object.Int(fromCache))), nil
}

//py:classmethod ZoneInfo._unpickle(key, from_cache, /)
func unpickle(t *object.Thread, cls *object.Type, key object.Value, fromCache bool) (object.Value, error) {
	if fromCache {
		return t.Call(cls.Value(), key)
	}
	z, err := uncached(t, cls, key)
	if err != nil {
		return object.Null, err
	}
	return z.Value(), nil
}
