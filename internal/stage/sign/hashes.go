package sign

import (
	"context"
	"strconv"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"pepsi/internal/mail/dkim"
	"pepsi/internal/stage"
)

// bodyHashes remembers how far the hash had got at the end of each shared
// body. A copy then costs only its footer, and the body is not even loaded.
type bodyHashes struct {
	known   *lru.Cache[string, *dkim.BodyHasher]
	hashing singleflight.Group
}

func newBodyHashes() *bodyHashes {
	known, _ := lru.New[string, *dkim.BodyHasher](256) // it refuses only a size of 0
	return &bodyHashes{known: known}
}

func (b *bodyHashes) of(ctx context.Context, job *stage.Job) ([]byte, error) {
	c := job.Content
	if c.Body.ID == 0 {
		return dkim.NewBodyHasher().Add(c.Prefix, c.Shared(c.Body.Data)).Sum(c.Suffix), nil
	}
	key := strconv.FormatInt(c.Body.ID, 10) + " " + strconv.Itoa(c.Skip) + " " + strconv.Itoa(c.Trim) + " " + string(c.Prefix)
	hasher, err, _ := b.hashing.Do(key, func() (any, error) {
		if hasher, ok := b.known.Get(key); ok {
			return hasher, nil
		}
		data, release, err := job.Borrow(ctx, c.Body)
		if err != nil {
			return nil, err
		}
		defer release()
		hasher := dkim.NewBodyHasher().Add(c.Prefix, c.Shared(data))
		b.known.Add(key, hasher)
		return hasher, nil
	})
	if err != nil {
		return nil, err
	}
	return hasher.(*dkim.BodyHasher).Sum(c.Suffix), nil
}
