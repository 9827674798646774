package chain

import (
	"fmt"
	"net/url"
	"regexp"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
	"pepsi/internal/mail/address"
)

type rule struct {
	name       string
	unrecorded bool // it only steers the chain
	// check is given the verdict so far, and returns nil for a miss.
	check func(*posting.Post, *Verdict) *hit
}

type hit struct {
	reason string
	sender string      // if it concerns another than the first
	action list.Action // of a moderation rule
}

func hitIf(condition bool, format string, args ...any) *hit {
	if !condition {
		return nil
	}
	return &hit{reason: fmt.Sprintf(format, args...)}
}

var noSenders = rule{name: "no-senders", check: func(p *posting.Post, _ *Verdict) *hit {
	return hitIf(len(p.Senders) == 0, "the post has no valid sender address")
}}

// List-Post holds URLs (RFC 2369), but some lists write a bare address.
var postingAddresses = regexp.MustCompile(`(?i)(?:mailto:)?([^\s<>(),?]+@[^\s<>(),?]+)`)

var loop = rule{name: "loop", check: func(p *posting.Post, _ *Verdict) *hit {
	for _, value := range p.Header.Values("List-Post") {
		for _, match := range postingAddresses.FindAllStringSubmatch(value, -1) {
			if addr, _ := url.PathUnescape(match[1]); address.Canonical(addr) == p.List.PostingAddress() {
				return &hit{reason: "the post has been through this list already"}
			}
		}
	}
	return hitIf(p.Hops >= p.Site.MaxHops, "the post has been through %d lists", p.Hops)
}}

var maxSize = rule{name: "max-size", check: func(p *posting.Post, _ *Verdict) *hit {
	limit := p.List.MaxMessageSize
	return hitIf(limit > 0 && p.Size > limit*1024, "the post is larger than the list's limit of %d KiB", limit)
}}

var anyHit = rule{name: "any", unrecorded: true, check: func(_ *posting.Post, v *Verdict) *hit {
	if len(v.Hits) == 0 {
		return nil
	}
	return &hit{}
}}

var truth = rule{name: "truth", unrecorded: true, check: func(*posting.Post, *Verdict) *hit { return &hit{} }}
