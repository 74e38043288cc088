package server

import (
	"bytes"
	"context"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// looksPerRetry is how often a follower reads the lease in one retry period.
const looksPerRetry = 6

// waitForLease waits until the lease can be taken, and returns the lock to take it with, or nil if the
// context ends first. client-go's own wait looks so seldom that a takeover can last two leases.
func waitForLease(ctx context.Context, lock resourcelock.Interface, retry time.Duration) resourcelock.Interface {
	pause := retry / looksPerRetry
	var seen []byte
	var expiry time.Time
	for ctx.Err() == nil {
		wait := pause
		record, raw, err := lock.Get(ctx)
		switch {
		case apierrors.IsNotFound(err):
			return lock // The elector creates it.
		case err != nil:
			logr.FromContextOrDiscard(ctx).Error(err, "Could not read the lease")
			wait = retry
		case record.HolderIdentity == "" || record.HolderIdentity == lock.Identity():
			return lock
		case !bytes.Equal(raw, seen):
			// The renewal came at some time since the last look.
			seen, expiry = raw, time.Now().Add(time.Duration(record.LeaseDurationSeconds)*time.Second-pause)
		case !time.Now().Before(expiry):
			return lapsedLock{Interface: lock, lapsed: raw}
		default:
			wait = min(wait, time.Until(expiry))
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return nil
}

// lapsedLock shows one record, which was watched for a whole lease, as released. The write that takes
// it still fails if its holder has renewed since.
type lapsedLock struct {
	resourcelock.Interface
	lapsed []byte
}

func (l lapsedLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if err == nil && bytes.Equal(raw, l.lapsed) {
		record.HolderIdentity = ""
	}
	return record, raw, err
}
