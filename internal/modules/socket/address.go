package socket

import (
	"math"
	"net/netip"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/network"
)

const (
	maxUnixPath  = len(unix.RawSockaddrUnix{}.Path)
	maxFlowLabel = 1<<20 - 1
)

func familyOf(addr unix.Sockaddr) int32 {
	switch addr.(type) {
	case *unix.SockaddrInet4:
		return unix.AF_INET
	case *unix.SockaddrInet6:
		return unix.AF_INET6
	case *unix.SockaddrUnix:
		return unix.AF_UNIX
	}
	return unix.AF_UNSPEC
}

func familyOfIP(ip netip.Addr) int32 {
	if ip.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

// address converts the argument of a method, and raises its auditing event.
func (s *socket) address(t *object.Thread, method string, v object.Value) (addr unix.Sockaddr, err error) {
	switch s.family {
	case unix.AF_UNIX:
		addr, err = unixAddress(t, v)
	case unix.AF_INET, unix.AF_INET6:
		addr, err = ipAddress(t, method, s.family, v)
	default:
		err = t.Errorf(object.OSError, "%s(): bad family", method)
	}
	if err != nil {
		return nil, err
	}
	return addr, t.Audit("socket."+method, s.Value(), v)
}

func unixAddress(t *object.Thread, v object.Value) (unix.Sockaddr, error) {
	var err error
	if name, ok := object.AsStr(v); ok {
		if v, err = t.Encode(name, "utf-8", "surrogateescape"); err != nil {
			return nil, err
		}
	}
	name, err := t.ToBytes(v)
	if len(name) > maxUnixPath || len(name) == maxUnixPath && name[0] != 0 {
		err = t.Errorf(object.OSError, "AF_UNIX path too long")
	}
	return &unix.SockaddrUnix{Name: string(name)}, err
}

func ipAddress(t *object.Thread, method string, family int32, v object.Value) (unix.Sockaddr, error) {
	name, shape, most := "AF_INET", "a pair (host, port)", 2
	if family == unix.AF_INET6 {
		name, shape, most = "AF_INET6", "a tuple (host, port[, flowinfo[, scopeid]])", 4
	}
	tuple, ok := object.AsTuple(v)
	if !ok {
		return nil, t.TypeErrorf("%s(): %s address must be tuple, not %s", method, name, v.TypeName())
	}
	if len(tuple.Items) < 2 || len(tuple.Items) > most {
		return nil, t.TypeErrorf("%s address must be %s", name, shape)
	}
	hostName, err := toHostText(t, tuple.Items[0])
	if err != nil {
		return nil, err
	}
	port, scope, err := addressNumbers(t, method, tuple.Items[1:])
	if err != nil {
		return nil, err
	}
	ip, err := resolveOne(t, string(hostName), family)
	if err != nil {
		return nil, err
	}
	return sockaddr(t, family, ip, port, scope), nil
}

// addressNumbers checks the port, flow label and scope of an address. Package unix has no place for the label.
func addressNumbers(t *object.Thread, function string, items []object.Value) (port uint16, scope uint32, err error) {
	var numbers [3]int
	limits := [...]int{math.MaxUint16, maxFlowLabel, math.MaxUint32}
	for i, item := range items {
		if numbers[i], err = t.ToSize(item, nil); err != nil {
			return 0, 0, err
		}
		if numbers[i] < 0 || numbers[i] > limits[i] {
			field := [...]string{"port", "flowinfo", "scope_id"}[i]
			return 0, 0, t.Errorf(object.OverflowError, "%s(): %s must be 0-%d.", function, field, limits[i])
		}
	}
	return uint16(numbers[0]), uint32(numbers[2]), nil
}

// sockaddr prefers the zone of ip, a number or the name of an interface, to scope.
func sockaddr(t *object.Thread, family int32, ip netip.Addr, port uint16, scope uint32) unix.Sockaddr {
	addr := network.Sockaddr(int(family), netip.AddrPortFrom(ip, port))
	if addr, ok := addr.(*unix.SockaddrInet6); ok {
		addr.ZoneId = scope
		if zone, err := strconv.ParseUint(ip.Zone(), 10, 32); err == nil {
			addr.ZoneId = uint32(zone)
		} else if ip.Zone() != "" {
			index, _ := indexOfInterface(t, ip.Zone()) // the kernel refuses an address that needs a zone and has none
			addr.ZoneId = uint32(index)
		}
	}
	return addr
}

// addressValue returns an address as Python spells it, or None.
func addressValue(t *object.Thread, addr unix.Sockaddr) object.Value {
	switch addr := addr.(type) {
	case *unix.SockaddrInet4:
		return t.Pack(t.Text(netip.AddrFrom4(addr.Addr).String()), object.Int(addr.Port))
	case *unix.SockaddrInet6:
		return t.Pack(t.Text(netip.AddrFrom16(addr.Addr).String()), object.Int(addr.Port), object.Int(0), object.Int(addr.ZoneId))
	case *unix.SockaddrUnix:
		// Package unix writes "@" for the zero byte that starts an abstract or empty name.
		name, isAbstract := strings.CutPrefix(addr.Name, "@")
		if isAbstract && name != "" {
			return t.NewBytes("\x00" + name).Value()
		}
		return t.FSDecode(name)
	}
	return object.None
}

// hostText is a host name in ASCII.
type hostText string

func toHostText(t *object.Thread, v object.Value) (_ hostText, err error) {
	var name string
	s, isStr := object.AsStr(v)
	switch {
	case isStr && s.IsASCII():
		name = s.Text()
	case isStr:
		if v, err = t.Encode(s, "idna", ""); err != nil {
			return "", t.Chain(t.TypeErrorf("encoding of hostname failed"), err)
		}
		fallthrough
	case v.IsA(object.BytesType) || v.IsA(object.ByteArrayType):
		var data []byte
		data, err = t.ToBytes(v)
		name = string(data)
	default:
		err = t.TypeErrorf("str, bytes or bytearray expected, not %s", v.TypeName())
	}
	if strings.Contains(name, "\x00") {
		err = t.TypeErrorf("host name must not contain null character")
	}
	return hostText(name), err
}

//py:function inet_aton(ip_addr, /)
//py:doc Return the four bytes of an IPv4 address.
func inetAton(t *object.Thread, text string) ([]byte, error) {
	ip, ok := parseLooseIPv4(text)
	if !ok {
		return nil, t.Errorf(object.OSError, "illegal IP address string passed to inet_aton")
	}
	return ip.AsSlice(), nil
}

// parseLooseIPv4 reads the forms that C allows: parts in octal or hexadecimal, and a last part
// that fills all the bytes left.
func parseLooseIPv4(text string) (netip.Addr, bool) {
	parts := strings.SplitN(text, ".", 4)
	var n uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		value, err := strconv.ParseUint(part, 0, bits)
		if err != nil || strings.ContainsAny(part, "_oO") || strings.HasPrefix(strings.ToLower(part), "0b") {
			return netip.Addr{}, false
		}
		n = n<<bits | value
	}
	return netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}), true
}

//py:function inet_ntoa(packed_ip, /)
//py:doc Return the text of a four-byte IPv4 address.
func inetNtoa(t *object.Thread, packed []byte) (string, error) {
	if len(packed) != 4 {
		return "", t.Errorf(object.OSError, "packed IP wrong length for inet_ntoa")
	}
	return netip.AddrFrom4([4]byte(packed)).String(), nil
}

//py:function inet_pton(af, ip, /)
//py:doc Return the bytes of an IP address.
func inetPton(t *object.Thread, family int32, text string) ([]byte, error) {
	if family != unix.AF_INET && family != unix.AF_INET6 {
		return nil, t.OSError(syscall.EAFNOSUPPORT)
	}
	ip, err := netip.ParseAddr(text)
	if err != nil || ip.Zone() != "" || familyOfIP(ip) != family {
		return nil, t.Errorf(object.OSError, "illegal IP address string passed to inet_pton")
	}
	return ip.AsSlice(), nil
}

//py:function inet_ntop(af, packed_ip, /)
//py:doc Return the text of an IP address.
func inetNtop(t *object.Thread, family int32, packed []byte) (string, error) {
	if family != unix.AF_INET && family != unix.AF_INET6 {
		return "", t.ValueErrorf("unknown address family %d", family)
	}
	ip, ok := netip.AddrFromSlice(packed)
	if !ok || familyOfIP(ip) != family {
		return "", t.ValueErrorf("invalid length of packed IP address string")
	}
	return ip.String(), nil
}
