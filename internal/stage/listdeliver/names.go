package listdeliver

import (
	"context"

	"pepsi/internal/batch"
	"pepsi/internal/database"
	"pepsi/internal/list"
)

// names looks up members' names, in one query for all copies that are waiting.
// They are not in a copy's state, since most lists never use them.
type names struct{ lookups batch.Runner[*lookup] }

type lookup struct {
	memberID int64
	name     string
	err      error
}

func newNames(ctx context.Context, db database.Querier, l *list.List) *names {
	n := new(names)
	n.lookups.Run = func(group []*lookup) {
		ids := make([]int64, len(group))
		for i, one := range group {
			ids[i] = one.memberID
		}
		members, err := list.MembersByID(ctx, db, l, ids)
		found := make(map[int64]string, len(members))
		for _, m := range members {
			found[m.ID] = m.Name
		}
		for _, one := range group {
			one.name, one.err = found[one.memberID], err
		}
	}
	return n
}

// of returns "" for a member who has no name, or has left.
func (n *names) of(memberID int64) (string, error) {
	one := &lookup{memberID: memberID}
	n.lookups.Do(one)
	return one.name, one.err
}
