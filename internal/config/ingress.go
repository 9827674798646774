package config

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"pepsi/internal/mail/glob"
)

// ListenerPrefix begins the name of each listener's section.
const ListenerPrefix = "pepsi-ingress-listener-"

// Ingress is the section [pepsi-ingress], with its listeners.
type Ingress struct {
	Hostname        string
	AcceptedDomains glob.Set
	ListDomains     glob.Set
	FirstStage      string

	Trusted    Networks
	Connectors Networks
	Fronts     Networks

	MaxMessageSize int64
	MaxRecipients  int
	MaxConnections int
	Timeout        time.Duration

	Listeners []Listener
}

// A Listener is a socket on which mail comes in.
type Listener struct {
	Name    string
	Network string // tcp or unix
	Address string
	LMTP    bool
	Clients Standing // on a Unix socket, where they have no address to go by
}

// A Standing is how far a client is trusted.
type Standing string

// The standings.
const (
	Stranger  Standing = "stranger"  // may send to accepted domains
	Front     Standing = "front"     // a stranger whose Authentication-Results are believed
	Connector Standing = "connector" // trusted when the sender is at an accepted domain
	Trusted   Standing = "trusted"   // may send anywhere
)

// Standing returns that of a client at ip. A front passes on strangers'
// mail, so it is not trusted even if it is inside a trusted network.
func (in Ingress) Standing(ip netip.Addr) Standing {
	switch {
	case in.Fronts.Contains(ip):
		return Front
	case in.Trusted.Contains(ip):
		return Trusted
	case in.Connectors.Contains(ip):
		return Connector
	}
	return Stranger
}

// Networks is a set of IP addresses.
type Networks []netip.Prefix

// Contains reports whether ip is in the set.
func (n Networks) Contains(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	return slices.ContainsFunc(n, func(network netip.Prefix) bool { return network.Contains(ip) })
}

func readIngress(f *File) Ingress {
	s := f.Section("pepsi-ingress")
	in := Ingress{
		Hostname:        Get(s, "HOSTNAME", systemHostname(), Domain),
		AcceptedDomains: Get(s, "ACCEPTED_DOMAINS", "", Domains),
		ListDomains:     Get(s, "LIST_DOMAINS", "", Domains),
		FirstStage:      Get(s, "FIRST_STAGE", "", StageName),
		Trusted:         Get(s, "TRUSTED_NETWORKS", "", List(relayNetwork)),
		Connectors:      Get(s, "CONNECTOR_NETWORKS", "", List(relayNetwork)),
		Fronts:          Get(s, "FRONT_NETWORKS", "", List(Network)),
		MaxMessageSize:  Get(s, "MAX_MESSAGE_SIZE", "50 MB", messageSize),
		MaxRecipients:   Get(s, "MAX_RECIPIENTS", "1000", AtLeast(1)),
		MaxConnections:  Get(s, "MAX_CONNECTIONS", "1000", AtLeast(1)),
		Timeout:         Get(s, "TIMEOUT", "5 m", Duration),
	}
	s.RefuseRest()
	for _, domain := range in.ListDomains {
		if !in.AcceptedDomains.Match(string(domain)) {
			s.Faultf("LIST_DOMAINS", "%s is not accepted; add it to ACCEPTED_DOMAINS too", domain)
		}
	}
	for _, s := range f.Sections(ListenerPrefix) {
		listener := Need(s, "LISTEN", "an address such as 127.0.0.1:25", socket)
		listener.Name = strings.TrimPrefix(s.Name, ListenerPrefix)
		listener.LMTP = Get(s, "PROTOCOL", "smtp", OneOf("smtp", "lmtp")) == "lmtp"
		if listener.Network == "tcp" {
			s.Refuse("CLIENTS", "a client on TCP is known by its address, from the networks in [pepsi-ingress]")
		} else {
			listener.Clients = Standing(Get(s, "CLIENTS", "stranger", OneOf("stranger", "front", "trusted")))
		}
		s.RefuseRest()
		if i := slices.IndexFunc(in.Listeners, func(l Listener) bool { return l.Address == listener.Address }); i >= 0 && listener.Address != "" {
			s.Faultf("LISTEN", "the listener %s has this address too; give each its own", in.Listeners[i].Name)
		}
		in.Listeners = append(in.Listeners, listener)
	}
	return in
}

// defaultPostmaster is at the first domain that has mailboxes, or else at the host.
func (in Ingress) defaultPostmaster() string {
	for _, domain := range in.AcceptedDomains {
		if !strings.Contains(string(domain), "*") && !in.ListDomains.Match(string(domain)) {
			return "postmaster@" + string(domain)
		}
	}
	return "postmaster@" + in.Hostname
}

func relayNetwork(text string) (netip.Prefix, error) {
	network, err := Network(text)
	if err == nil && network.Bits() == 0 {
		err = fmt.Errorf("%s would make this an open relay; list your own clients' networks only", network)
	}
	return network, err
}

func socket(text string) (Listener, error) {
	if strings.HasPrefix(text, "/") {
		return Listener{Network: "unix", Address: text}, nil
	}
	endpoint, err := Endpoint(text)
	return Listener{Network: "tcp", Address: endpoint}, err
}

// PostgreSQL takes at most 1 GB in a value, and a message is held in memory whole.
func messageSize(text string) (int64, error) {
	size, err := Size(text)
	if err == nil && (size < 1 || size > 500e6) {
		err = expected(text, "a size from 1 B to 500 MB")
	}
	return size, err
}
