package erasure

import (
	"context"
	"slices"
	"strconv"

	"pepsi/internal/list/fanout"
	"pepsi/internal/list/liststate"
	"pepsi/internal/queue"
)

// eraseMail takes the person from among the recipients of all queued mail, and removes what they have sent to lists.
func (e *erasure) eraseMail(ctx context.Context) error {
	frozen, err := queue.Freeze(ctx, e.tx)
	if err != nil {
		return err
	}
	// A post that is in a worker now may have read the roster with the person on it.
	posting := slices.Concat(e.site.Running(liststate.PostingProgram), e.site.Running(liststate.OwnerProgram))
	if err := frozen.Recall(ctx, posting); err != nil {
		return err
	}
	s := sieve{e, frozen, map[int64]bool{}}
	return frozen.Revise(ctx, func(m queue.Message, bodyID int64) (queue.Message, error) {
		m, err := s.sift(ctx, m, bodyID)
		if _, isNamed := slices.BinarySearch(e.queued, m.ID); isNamed && m.Status != queue.Finished {
			leave(&e.report.Left, queuedMail, wholeSite, strconv.FormatInt(m.ID, 10))
		}
		return m, err
	})
}

// A sieve decides what becomes of each row.
type sieve struct {
	*erasure
	queue    queue.Frozen
	isAuthor map[int64]bool // by body, which a post's copies share
}

func (s sieve) sift(ctx context.Context, m queue.Message, bodyID int64) (queue.Message, error) {
	m, dropped := without(m, s.isMeant)
	s.report.count("queued messages to them", dropped)
	if m.Status == queue.Finished {
		return m, nil
	}
	isTaken := m.State.At("list") != nil // by a list, unlike mail that is yet to be sorted
	isForList := func(recipient string) bool {
		isLists, _ := s.atList(recipient)
		return isTaken || isLists
	}
	if !slices.ContainsFunc(m.To, isForList) {
		return m, nil
	}
	if _, known := s.isAuthor[bodyID]; !known || bodyID == 0 {
		header, err := s.queue.Header(ctx, m.ID)
		if err != nil {
			return m, err
		}
		s.isAuthor[bodyID] = s.wrote(header)
	}
	if s.isAuthor[bodyID] {
		s.report.count("queued messages from them", 1)
		m, _ = without(m, isForList)
		return m, nil
	}
	m, dropped, err := fanout.Drop(ctx, s.queue, m, s.addresses)
	s.report.count("queued messages to them", dropped)
	return m, err
}

// without takes some recipients from a message, which is finished if that is all of them.
func without(m queue.Message, goes func(recipient string) bool) (_ queue.Message, dropped int) {
	if !slices.ContainsFunc(m.To, goes) {
		return m, 0
	}
	for _, group := range queue.Split(m, func(i int) bool { return goes(m.To[i]) }) {
		if !group.Key {
			return group.Message, len(m.To) - len(group.To)
		}
	}
	return m.Finish(queue.Deleted, ""), len(m.To)
}
