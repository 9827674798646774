// Package password checks a list's moderator password and takes it out of posts.
package password

import "pepsi/internal/mail/message"

// Offer is what a post did with the password.
type Offer struct {
	Approved      bool // the post carried the right password in a form that approves
	Urgent        bool // it had an Urgent header ...
	UrgentGranted bool // ... which held the right password
	Removed       bool // something was taken out
}

// Remove takes every password, right or wrong, out of a post. hash is "" for a list with none.
func Remove(post *message.Part, hash string) Offer {
	var offer Offer
	for _, name := range []string{"Approve", "Approved", "X-Approve", "X-Approved"} {
		if post.Header.Has(name) && !offer.Removed {
			offer.Approved, offer.Removed = Verify(hash, post.Header.Text(name)), true
		}
		post.Header.Del(name)
	}
	if post.Header.Has("Urgent") {
		offer.Urgent, offer.UrgentGranted, offer.Removed = true, Verify(hash, post.Header.Text("Urgent")), true
		post.Header.Del("Urgent")
	}
	return offer
}
