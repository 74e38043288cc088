package server

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

var defaultElection = electionOptions{enabled: true, lease: 15 * time.Second, renew: 5 * time.Second, retry: 3 * time.Second}

type lease struct {
	sync.Mutex
	record resourcelock.LeaderElectionRecord
	writes int
}

// A memoryLock is one candidate's view of a lease in memory. Like the API server, it refuses a stale write.
type memoryLock struct {
	resourcelock.Interface
	lease    *lease
	identity string
	seen     int
	cutOff   atomic.Bool
}

func (l *memoryLock) Identity() string   { return l.identity }
func (l *memoryLock) Describe() string   { return "memory" }
func (l *memoryLock) RecordEvent(string) {}

func (l *memoryLock) Get(context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	l.lease.Lock()
	defer l.lease.Unlock()
	if l.cutOff.Load() {
		return nil, nil, errors.New("connection refused")
	}
	record := l.lease.record
	l.seen = l.lease.writes
	raw, err := json.Marshal(record)
	return &record, raw, err
}

func (l *memoryLock) Update(_ context.Context, record resourcelock.LeaderElectionRecord) error {
	l.lease.Lock()
	defer l.lease.Unlock()
	if l.cutOff.Load() || l.seen != l.lease.writes {
		return errors.New("not written")
	}
	l.lease.record = record
	l.lease.writes++
	l.seen++
	return nil
}

type contestant struct {
	*candidate
	lock *memoryLock
	stop context.CancelFunc
}

func stand(t *testing.T, shared *lease, identity string, work func(context.Context) error) contestant {
	lock := &memoryLock{lease: shared, identity: identity}
	ctx, stop := context.WithCancel(t.Context())
	c := newCandidate(defaultElection, lock, work)
	go c.run(ctx)
	synctest.Wait()
	return contestant{c, lock, stop}
}

func untilStopped(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

// longestRetry is a follower's longest pause, with client-go's jitter.
const longestRetry = 6600 * time.Millisecond

func TestLeaseIsReleasedOnlyAfterTheWorkHasStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, finish := &lease{}, make(chan struct{})
		first := stand(t, shared, "first", func(context.Context) error { <-finish; return nil })
		second := stand(t, shared, "second", untilStopped)

		first.stop()
		time.Sleep(10 * time.Second)
		if second.leading.Load() {
			t.Fatal("two replicas work at once")
		}
		close(finish)
		time.Sleep(longestRetry)
		if first.leading.Load() || !second.leading.Load() {
			t.Error("the lease was not handed over")
		}
	})
}

func TestCutOffLeaderStopsBeforeAnotherStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := &lease{}
		first, second := stand(t, shared, "first", untilStopped), stand(t, shared, "second", untilStopped)
		first.lock.cutOff.Store(true)
		time.Sleep(defaultElection.lease - time.Second)
		if first.leading.Load() || second.leading.Load() {
			t.Fatal("a replica works on a lease that is about to run out")
		}
		time.Sleep(time.Second)
		synctest.Wait()
		if !second.leading.Load() {
			t.Error("the other replica did not take over within the lease")
		}
	})
}

func TestLeaderOutlivesAnOutageOfTheAPIServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := stand(t, &lease{}, "only", untilStopped)
		c.lock.cutOff.Store(true)
		time.Sleep(5 * time.Minute)
		if err := c.checkNotStuck(nil); err != nil || c.leading.Load() {
			t.Fatalf("during the outage: leading = %v, health = %v", c.leading.Load(), err)
		}
		c.lock.cutOff.Store(false)
		time.Sleep(longestRetry)
		if !c.leading.Load() {
			t.Error("it did not lead again")
		}
	})
}

func TestStuckLeaderIsUnhealthy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		defer close(finish)
		c := stand(t, &lease{}, "only", func(context.Context) error { <-finish; return nil })
		time.Sleep(time.Minute)
		if err := c.checkNotStuck(nil); err != nil {
			t.Fatalf("while it renews: %v", err)
		}
		c.lock.cutOff.Store(true)
		time.Sleep(2 * defaultElection.lease)
		if c.checkNotStuck(nil) == nil {
			t.Error("healthy, though the work runs on without the lease")
		}
	})
}

func TestFailedWorkStartsAgain(t *testing.T) {
	for name, lock := range map[string]resourcelock.Interface{"elected": &memoryLock{lease: &lease{}, identity: "only"}, "alone": nil} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var terms atomic.Int32
				c := newCandidate(defaultElection, lock, func(ctx context.Context) error {
					if terms.Add(1) == 1 {
						return errors.New("no cache")
					}
					return untilStopped(ctx)
				})
				go c.run(t.Context())
				time.Sleep(time.Minute)
				if terms.Load() != 2 || !c.leading.Load() {
					t.Errorf("%d terms, leading = %v; want a second one that lasts", terms.Load(), c.leading.Load())
				}
			})
		})
	}
}
