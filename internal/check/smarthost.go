package check

import (
	"net"
	"net/netip"
	"strconv"
	"strings"

	"pepsi/internal/stage"
	"pepsi/internal/stage/relay"
)

// checkSmarthosts refuses one that is our own ingress. Either half alone, this host or a listener's port, is legitimate.
func checkSmarthosts(p *stage.Pipeline) {
	for _, s := range p.Sections(relay.MTAPrefix) {
		mta := relay.ReadMTA(s)
		ip, _ := netip.ParseAddr(mta.Host)
		here := mta.Host == p.Ingress.Hostname || strings.HasSuffix("."+mta.Host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
		for _, listener := range p.Ingress.Listeners {
			host, portText, _ := net.SplitHostPort(listener.Address)
			bound, _ := netip.ParseAddr(host)
			if port, err := strconv.Atoi(portText); err == nil && port == mta.Port && (here || ip.IsValid() && ip == bound.Unmap()) {
				s.Faultf("HOST", "mail loop: %s is this host, and PORT %d is that of the listener %s; name the server that is to get the mail",
					mta.Host, mta.Port, listener.Name)
			}
		}
	}
}
