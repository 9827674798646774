package ingress

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"pepsi/internal/config"
	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/mail/address"
	"pepsi/internal/queue"
)

// A policy decides what one listener takes, and from whom.
type policy struct {
	config.Ingress
	listener   config.Listener
	postmaster string
	gauge      *queue.Gauge
	lists      database.Querier
}

// identify returns a client's address, which is zero on a Unix socket, and its standing.
func (p *policy) identify(remote net.Addr) (netip.Addr, config.Standing) {
	tcp, ok := remote.(*net.TCPAddr)
	if !ok {
		return netip.Addr{}, p.listener.Clients
	}
	ip := tcp.AddrPort().Addr().Unmap().WithZone("")
	return ip, p.Standing(ip)
}

// authenticates reports whether mail from this sender, through such a client, is our own.
func (p *policy) authenticates(standing config.Standing, sender string) bool {
	return standing == config.Trusted || standing == config.Connector && p.AcceptedDomains.Match(address.Domain(sender))
}

// destination returns the address for which a recipient's mail is queued, or the refusal.
func (p *policy) destination(ctx context.Context, recipient string, authenticated bool) (string, error) {
	if strings.EqualFold(recipient, "postmaster") { // RFC 5321 4.5.1
		return p.postmaster, nil
	}
	if err := address.Check(recipient); err != nil {
		return "", errBadRecipient(err)
	}
	local, domain := address.Split(address.Canonical(recipient))
	onlyLists := p.ListDomains.Match(domain)
	switch served := p.AcceptedDomains.Match(domain); {
	case !served && authenticated:
		return recipient, nil
	case !served:
		return "", errRelay
	case onlyLists && (local == "postmaster" || local == "abuse"): // RFC 2142
		return p.postmaster, nil
	}

	targets, err := list.Resolve(ctx, p.lists, []string{recipient})
	if err != nil {
		return "", fmt.Errorf("look for a list: %w", err)
	}
	switch {
	case targets[0].Kind != "":
		return recipient, nil
	case onlyLists:
		return "", errNoSuchList
	case !authenticated && strings.ContainsAny(local, "%!@"):
		return "", errRouted // the system behind trusts us, and might pass it on
	}
	return recipient, nil
}

// Destination returns the address for which ingress would queue mail to a recipient.
// If it would refuse, from a stranger or from one of our own clients, that is a [*smtp.SMTPError].
func Destination(ctx context.Context, site *config.Site, db database.Querier, recipient string, ownClient bool) (string, error) {
	return (&policy{Ingress: site.Ingress, postmaster: site.Postmaster, lists: db}).destination(ctx, recipient, ownClient)
}
