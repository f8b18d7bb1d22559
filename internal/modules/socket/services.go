package socket

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/network"
)

//py:function getservbyname(servicename, protocolname=?, /)
//py:doc Return the port of a service.
func getServiceByName(t *object.Thread, service, protocol string) (int, error) {
	if err := t.Audit("socket.getservbyname", t.Text(service), protocolValue(t, protocol)); err != nil {
		return 0, err
	}
	_, err := strconv.Atoi(service)
	if isName := err != nil && service != ""; isName {
		if port, err := network.LookupPort(cmp.Or(protocol, "ip"), service); err == nil {
			return port, nil
		}
	}
	return 0, t.Errorf(object.OSError, "service/proto not found")
}

//py:function getservbyport(port, protocolname=?, /)
//py:doc Return the name of the service on a port.
func getServiceByPort(t *object.Thread, port int32, protocol string) (object.Value, error) {
	if err := t.Audit("socket.getservbyport", object.Int(port), protocolValue(t, protocol)); err != nil {
		return object.Null, err
	}
	if port < 0 || port > math.MaxUint16 {
		return object.Null, t.Errorf(object.OverflowError, "getservbyport: port must be 0-65535.")
	}
	name, ok := serviceName(t, int(port), protocol)
	if !ok {
		return object.Null, t.Errorf(object.OSError, "port/proto not found")
	}
	return t.FSDecode(name), nil
}

func protocolValue(t *object.Thread, protocol string) object.Value {
	if protocol == "" {
		return object.None
	}
	return t.Text(protocol)
}

// serviceName searches the system's list of services, if the interpreter can see it. An empty protocol matches any.
func serviceName(t *object.Thread, port int, protocol string) (string, bool) {
	var list []byte
	t.Sched.Blocking(func() { list, _ = t.Interp.Host.Files.FS().ReadFile("/etc/services") })
	want := strconv.Itoa(port) + "/" + protocol
	for line := range strings.Lines(string(list)) {
		if fields := strings.Fields(line); len(fields) > 1 && line[0] != '#' && strings.HasPrefix(fields[1], want) {
			return fields[0], true
		}
	}
	return "", false
}

//py:function getprotobyname(name, /)
//py:doc Return the number of an IP protocol.
func getProtocolByName(t *object.Thread, name string) (int, error) {
	switch strings.ToLower(name) {
	case "ip":
		return unix.IPPROTO_IP, nil
	case "icmp":
		return unix.IPPROTO_ICMP, nil
	case "igmp":
		return unix.IPPROTO_IGMP, nil
	case "tcp":
		return unix.IPPROTO_TCP, nil
	case "udp":
		return unix.IPPROTO_UDP, nil
	case "ipv6":
		return unix.IPPROTO_IPV6, nil
	case "ipv6-icmp":
		return unix.IPPROTO_ICMPV6, nil
	case "sctp":
		return unix.IPPROTO_SCTP, nil
	}
	return 0, t.Errorf(object.OSError, "protocol not found")
}
