package socket

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/network"
)

// The flags of getaddrinfo and getnameinfo. No C library sees them, so they are glibc's on every system.
const (
	aiPassive = 1 << iota
	aiCanonName
	aiNumericHost
	aiV4Mapped
	aiAll
	aiAddrConfig
	aiNumericService = 0x400
)

const (
	niNumericHost = 1 << iota
	niNumericService
	niNoFQDN
	niNameRequired
	niDatagram
)

// A resolverError is the number of a gaierror.
type resolverError int

const (
	errNoName        resolverError = -2
	errTryAgain      resolverError = -3
	errFamily        resolverError = -6
	errSocketType    resolverError = -7
	errService       resolverError = -8
	errAddressFamily resolverError = -9
)

func resolverErrorOf(err *net.DNSError) resolverError {
	if err.Temporary() {
		return errTryAgain
	}
	return errNoName
}

func (e resolverError) raise(t *object.Thread) error { return e.raiseFrom(t, nil) }

// raiseFrom keeps cause, which may be nil, for the Go caller.
func (e resolverError) raiseFrom(t *object.Thread, cause error) error {
	message := [...]string{
		-errNoName:        "Name or service not known",
		-errTryAgain:      "Temporary failure in name resolution",
		-errFamily:        "ai_family not supported",
		-errSocketType:    "ai_socktype not supported",
		-errService:       "Servname not supported for ai_socktype",
		-errAddressFamily: "Address family for hostname not supported",
	}[-e]
	return t.Raise(t.NewException(addressError, object.Int(e), t.Text(message)).Wrapping(cause))
}

// resolve returns the addresses of a name in a family, which may be AF_UNSPEC. There is at least one.
func resolve(t *object.Thread, name string, family int32, flags int32) (ips []netip.Addr, err error) {
	ip, isNumeric := parseLooseIPv4(name)
	if !isNumeric {
		ip, err = netip.ParseAddr(name)
		isNumeric = err == nil
	}
	missing := errNoName
	switch {
	case isNumeric:
		ips, missing = []netip.Addr{ip}, errAddressFamily
	case flags&aiNumericHost == 0:
		ips, err = t.Interp.Host.Network.LookupHost(t.Sched, name)
		if dnsErr, ok := err.(*net.DNSError); ok {
			return nil, resolverErrorOf(dnsErr).raiseFrom(t, err)
		} else if err != nil {
			return nil, err
		}
	}
	var wanted []netip.Addr
	for _, ip := range ips {
		if ip.Is4() && family == unix.AF_INET6 && flags&aiV4Mapped != 0 {
			ip = netip.AddrFrom16(ip.As16())
		}
		if family == unix.AF_UNSPEC || family == familyOfIP(ip) {
			wanted = append(wanted, ip)
		}
	}
	if wanted == nil {
		return nil, missing.raise(t)
	}
	return wanted, nil
}

// resolveOne is resolve for the host of a socket address, which has two special spellings.
func resolveOne(t *object.Thread, name string, family int32) (netip.Addr, error) {
	switch {
	case name == "" && family == unix.AF_INET6:
		return netip.IPv6Unspecified(), nil
	case name == "":
		return netip.IPv4Unspecified(), nil
	case name == "<broadcast>" && family == unix.AF_INET6:
		return netip.Addr{}, t.Errorf(object.OSError, "address family mismatched")
	case name == "<broadcast>":
		name = "255.255.255.255"
	}
	ips, err := resolve(t, name, family, 0)
	if err != nil {
		return netip.Addr{}, err
	}
	return ips[0], nil
}

// transports are the kinds of socket that getaddrinfo offers.
var transports = [...]struct {
	kind, protocol int32
	network        string
}{
	{unix.SOCK_STREAM, unix.IPPROTO_TCP, "tcp"},
	{unix.SOCK_DGRAM, unix.IPPROTO_UDP, "udp"},
	{unix.SOCK_RAW, 0, ""},
}

//py:function getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)
//py:doc Return a (family, type, proto, canonname, address) tuple for each way to reach a host and port.
func getAddrInfo(t *object.Thread, node, port object.Value, family, kind, protocol, flags int32) (*object.List, error) {
	service, err := serviceText(t, port)
	if err != nil {
		return nil, err
	}
	if err := t.Audit("socket.getaddrinfo", node, port, object.Int(family), object.Int(kind), object.Int(protocol)); err != nil {
		return nil, err
	}
	switch {
	case node.IsNone() && port.IsNone():
		return nil, errNoName.raise(t)
	case family != unix.AF_UNSPEC && family != unix.AF_INET && family != unix.AF_INET6:
		return nil, errFamily.raise(t)
	}
	name, ips, err := resolveNode(t, node, family, flags)
	if err != nil {
		return nil, err
	}
	results, missing := t.NewList(nil), errSocketType
	for _, ip := range ips {
		for _, transport := range transports {
			if kind != 0 && kind != transport.kind || protocol != 0 && protocol != transport.protocol {
				continue
			}
			number, problem := servicePort(transport.network, service, flags)
			if missing = problem; problem != 0 {
				continue
			}
			canonical := ""
			if flags&aiCanonName != 0 && len(results.Items) == 0 {
				canonical = name
			}
			address := addressValue(t, sockaddr(t, familyOfIP(ip), ip, number, 0))
			results.Append(t, t.Pack(object.Int(familyOfIP(ip)), object.Int(transport.kind), object.Int(transport.protocol), t.FSDecode(canonical), address))
		}
	}
	if len(results.Items) == 0 {
		return nil, missing.raise(t)
	}
	return results, nil
}

// resolveNode is resolve for the host of getaddrinfo, where None means this machine.
func resolveNode(t *object.Thread, node object.Value, family, flags int32) (string, []netip.Addr, error) {
	if node.IsNone() {
		ips := []netip.Addr{netip.IPv6Loopback(), netip.AddrFrom4([4]byte{127, 0, 0, 1})}
		if flags&aiPassive != 0 {
			ips = []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
		}
		return "", slices.DeleteFunc(ips, func(ip netip.Addr) bool { return family != unix.AF_UNSPEC && family != familyOfIP(ip) }), nil
	}
	if !node.IsA(object.StrType) && !node.IsA(object.BytesType) {
		return "", nil, t.TypeErrorf("getaddrinfo() argument 1 must be string or None")
	}
	name, err := toHostText(t, node)
	if err != nil {
		return "", nil, err
	}
	ips, err := resolve(t, string(name), family, flags)
	return string(name), ips, err
}

func serviceText(t *object.Thread, port object.Value) (string, error) {
	switch {
	case port.IsNone():
		return "0", nil
	case port.HasIndex():
		number, err := t.Index(port)
		if err != nil {
			return "", err
		}
		return t.StrText(number)
	case port.IsA(object.StrType) || port.IsA(object.BytesType):
		return t.FSEncode(port)
	}
	return "", t.Errorf(object.OSError, "Int or String expected")
}

func servicePort(protocol, service string, flags int32) (uint16, resolverError) {
	if number, err := strconv.ParseUint(service, 10, 16); err == nil {
		return uint16(number), 0
	}
	if flags&aiNumericService != 0 {
		return 0, errNoName
	}
	if number, err := network.LookupPort(protocol, service); err == nil && protocol != "" {
		return uint16(number), 0
	}
	return 0, errService
}

//py:function getnameinfo(sockaddr, flags, /)
//py:doc Return the host and service names of an address.
func getNameInfo(t *object.Thread, address *object.Tuple, flags int32) (object.Value, error) {
	if err := t.Audit("socket.getnameinfo", address.Value()); err != nil {
		return object.Null, err
	}
	if len(address.Items) < 2 || len(address.Items) > 4 || !address.Items[0].IsA(object.StrType) {
		return object.Null, t.TypeErrorf("getnameinfo(): illegal sockaddr argument")
	}
	port, _, err := addressNumbers(t, "getnameinfo", address.Items[1:])
	if err != nil {
		return object.Null, err
	}
	_, ips, err := resolveNode(t, address.Items[0], unix.AF_UNSPEC, aiNumericHost)
	if err != nil {
		return object.Null, err
	}
	if ips[0].Is4() && len(address.Items) != 2 {
		return object.Null, t.Errorf(object.OSError, "IPv4 sockaddr must be 2 tuple")
	}
	name, service := ips[0].String(), strconv.Itoa(int(port))
	if flags&niNumericHost == 0 {
		switch known, err := namesOf(t, ips[0]); {
		case err != nil:
			return object.Null, err
		case len(known) > 0:
			name = known[0]
		case flags&niNameRequired != 0:
			return object.Null, errNoName.raise(t)
		}
	}
	if flags&niNumericService == 0 {
		network := transports[0].network
		if flags&niDatagram != 0 {
			network = transports[1].network
		}
		if known, ok := serviceName(t, int(port), network); ok {
			service = known
		}
	}
	return t.Pack(t.FSDecode(name), t.FSDecode(service)), nil
}

// namesOf returns the names of an address, of which there may be none.
func namesOf(t *object.Thread, ip netip.Addr) ([]string, error) {
	known, err := t.Interp.Host.Network.LookupAddr(t.Sched, ip)
	if _, ok := err.(*net.DNSError); ok {
		return nil, nil
	}
	for i, name := range known {
		known[i] = strings.TrimSuffix(name, ".")
	}
	return known, err
}

//py:function gethostbyname(host, /)
//py:doc Return an IPv4 address of a host.
func getHostByName(t *object.Thread, name hostText) (string, error) {
	if err := t.Audit("socket.gethostbyname", t.FSDecode(string(name))); err != nil {
		return "", err
	}
	ip, err := resolveOne(t, string(name), unix.AF_INET)
	return ip.String(), err
}

//py:function gethostbyname_ex(host, /)
//py:doc Return the name, the aliases and the IPv4 addresses of a host.
func getHostEntry(t *object.Thread, name hostText) (object.Value, error) {
	if err := t.Audit("socket.gethostbyname", t.FSDecode(string(name))); err != nil {
		return object.Null, err
	}
	ips, err := resolve(t, string(name), unix.AF_INET, 0)
	return hostEntry(t, []string{string(name)}, ips...), err
}

//py:function gethostbyaddr(host, /)
//py:doc Return the name, the aliases and the addresses of the host that has an address.
func getHostByAddr(t *object.Thread, name hostText) (object.Value, error) {
	if err := t.Audit("socket.gethostbyaddr", t.FSDecode(string(name))); err != nil {
		return object.Null, err
	}
	ip, err := resolveOne(t, string(name), unix.AF_UNSPEC)
	if err != nil {
		return object.Null, err
	}
	known, err := namesOf(t, ip)
	if err != nil {
		return object.Null, err
	}
	if len(known) == 0 {
		const hostNotFound = 1
		return object.Null, t.Raise(t.NewException(hostError, object.Int(hostNotFound), t.Text("Unknown host")))
	}
	return hostEntry(t, known, ip), nil
}

func hostEntry(t *object.Thread, known []string, ips ...netip.Addr) object.Value {
	aliases, addresses := t.NewList(nil), t.NewList(nil)
	for _, alias := range known[1:] {
		aliases.Append(t, t.FSDecode(alias))
	}
	for _, ip := range ips {
		addresses.Append(t, t.Text(ip.String()))
	}
	return t.Pack(t.FSDecode(known[0]), aliases.Value(), addresses.Value())
}
