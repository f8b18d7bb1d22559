package time

import (
	"cmp"
	"encoding/binary"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/clocks"
	"github.com/subpy/subpy/internal/host/zones"
)

//py:state
type state struct {
	zone      *time.Location `walk:"opaque" copy:"reset"`
	published zoneFacts      // zero until the module is imported
}

var stateKey = object.NewStateKey[state]()

// LocalZone returns the zone of the interpreter's TZ variable, as it was at the last tzset.
func LocalZone(t *object.Thread) *time.Location {
	s := stateKey.Get(t)
	if s.zone == nil {
		var zone *time.Location
		t.Sched.Blocking(func() { zone = findZone(t.Interp.Host) })
		s.zone = zone
	}
	return s.zone
}

// findZone reads TZ as tzset(3) describes. A path is one of the interpreter's files, so with no TZ and no /etc/localtime the zone is UTC.
func findZone(h *host.Host) *time.Location {
	name, isSet := h.Env.Get("TZ")
	if name = strings.TrimPrefix(name, ":"); !isSet {
		name = "/etc/localtime"
	}
	folder, _ := h.Env.Get("TZDIR")
	for _, read := range []func() ([]byte, error){
		func() ([]byte, error) { return readZoneFile(h, folder, name) },
		func() ([]byte, error) { return fs.ReadFile(zones.FS(), name) },
		func() ([]byte, error) { return zoneFileOfRule(name), nil },
	} {
		if data, err := read(); err == nil {
			if zone, err := time.LoadLocationFromTZData(name, data); err == nil {
				return zone
			}
		}
	}
	return time.UTC
}

func readZoneFile(h *host.Host, folder, name string) ([]byte, error) {
	const largestZoneFile = 1 << 20
	if !path.IsAbs(name) {
		name = path.Join(cmp.Or(folder, "/usr/share/zoneinfo"), name)
	}
	if info, err := h.Files.FS().Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > largestZoneFile {
		return nil, fs.ErrNotExist
	}
	return h.Files.FS().ReadFile(name)
}

// zoneFileOfRule wraps a POSIX rule such as EST5EDT,M3.2.0,M11.1.0 in a zone file, since package time parses rules nowhere else.
func zoneFileOfRule(rule string) []byte {
	header := func(transitions, types, nameBytes uint32) []byte {
		b := append([]byte("TZif2"), make([]byte, 15+3*4)...)
		for _, count := range []uint32{transitions, types, nameBytes} {
			b = binary.BigEndian.AppendUint32(b, count)
		}
		return b
	}
	const beginningOfTime = 0xF8 << 56 // the rule applies after the last transition
	file := append(header(0, 0, 0), header(1, 1, 4)...)
	file = binary.BigEndian.AppendUint64(file, beginningOfTime)
	return append(file, "\x00"+"\x00\x00\x00\x00\x00\x00"+"UTC\x00"+"\n"+rule+"\n"...)
}

// seasons returns a moment of standard time and one of summer time, or of standard time again, in some year.
func seasons(zone *time.Location, year int) (standard, summer time.Time) {
	january, july := time.Date(year, time.January, 1, 0, 0, 0, 0, zone), time.Date(year, time.July, 1, 0, 0, 0, 0, zone)
	if offsetOf(january) > offsetOf(july) {
		return july, january
	}
	return january, july
}

func offsetOf(moment time.Time) int {
	_, offset := moment.Zone()
	return offset
}

func zoneName(moment time.Time) string {
	name, _ := moment.Zone()
	return name
}

// zoneFacts are what the module's variables say of standard time and of summer time.
type zoneFacts struct {
	offsets [2]int
	names   [2]string
}

func localFacts(t *object.Thread) zoneFacts {
	standard, summer := seasons(LocalZone(t), clocks.Now(t.Sched).Year())
	return zoneFacts{[2]int{offsetOf(standard), offsetOf(summer)}, [2]string{zoneName(standard), zoneName(summer)}}
}

func publishZone(t *object.Thread, m *object.Module) {
	facts := localFacts(t)
	stateKey.Get(t).published = facts
	m.Set(t, names.timezone, object.Int(-facts.offsets[0]))
	m.Set(t, names.altzone, object.Int(-facts.offsets[1]))
	m.Set(t, names.daylight, object.Int(object.Bool(facts.offsets[0] != facts.offsets[1]).SmallInt()))
	m.Set(t, names.tzname, t.Pack(t.Text(facts.names[0]), t.Text(facts.names[1])))
}

// AfterCopy has the module's variables in a template's copy describe the copy's own zone.
func AfterCopy(t *object.Thread) {
	if inherited := stateKey.Get(t).published; inherited == (zoneFacts{}) || inherited == localFacts(t) {
		return
	}
	if m, ok := object.AsModule(t.Interp.Modules.GetStr(names.time).Or(object.None)); ok {
		publishZone(t, m)
	}
}

//py:function tzset()
//py:doc Read the time zone from the variable TZ again.
func resetZone(t *object.Thread, m *object.Module) {
	stateKey.Get(t).zone = nil
	publishZone(t, m)
}
