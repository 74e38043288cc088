package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

type electionOptions struct {
	enabled             bool
	lease, renew, retry time.Duration
}

func (o *electionOptions) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.enabled, "leader-elect", true, "reconcile only while holding the lease; turn off only for a single replica")
	flags.DurationVar(&o.lease, "leader-elect-lease-duration", 15*time.Second, "how long a silent leader keeps the lease")
	flags.DurationVar(&o.renew, "leader-elect-renew-deadline", 5*time.Second, "how long a leader tries to renew before it stops reconciling")
	flags.DurationVar(&o.retry, "leader-elect-retry-period", 3*time.Second, "time between attempts to take or renew the lease")
}

func (o *electionOptions) validate() error {
	switch {
	case o.retry <= 0 || float64(o.renew) <= leaderelection.JitterFactor*float64(o.retry):
		return fmt.Errorf("--leader-elect-retry-period must be positive, and --leader-elect-renew-deadline more than %v times as long", leaderelection.JitterFactor)
	case o.lease.Truncate(time.Second) <= o.retry+2*o.renew:
		// A leader that is cut off waits one period, fails to renew, and may take as long again to fail to release.
		return errors.New("--leader-elect-lease-duration, in whole seconds, must be longer than the retry period plus twice the renew deadline, or two replicas could reconcile at once")
	}
	return nil
}

// newLock returns nil when leader election is off.
func (o *electionOptions) newLock(config *rest.Config, namespace string) (resourcelock.Interface, error) {
	if !o.enabled {
		return nil, nil
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, fmt.Errorf("name this replica: %w", err)
	}
	identity := resourcelock.ResourceLockConfig{Identity: host + "_" + string(uuid.NewUUID())}
	return resourcelock.NewFromKubeconfig(resourcelock.LeasesResourceLock, namespace, name, identity, config, o.renew)
}

// A candidate does the leader's work whenever it holds the lease.
//
// controller-runtime's own election ends the process when the lease is lost, as it is in any
// restart of the API server. That would take admission down just as requests come back, so a
// candidate only stops its work, and stands again.
type candidate struct {
	electionOptions
	// lock is nil for a replica that leads without an election.
	lock resourcelock.Interface
	// work runs for one term. It must return when its context ends.
	work func(context.Context) error

	watchdog *leaderelection.HealthzAdaptor
	leading  atomic.Bool
	// overdue is set while work runs on, a whole lease after it was told to stop.
	overdue atomic.Bool
}

func newCandidate(o electionOptions, lock resourcelock.Interface, work func(context.Context) error) *candidate {
	return &candidate{electionOptions: o, lock: lock, work: work, watchdog: leaderelection.NewLeaderHealthzAdaptor(o.lease)}
}

// run returns once the context has ended, the work has stopped and the lease is released.
func (c *candidate) run(ctx context.Context) {
	term := c.campaign
	if c.lock == nil {
		term = c.lead
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := term(ctx); err != nil {
			logr.FromContextOrDiscard(ctx).Error(err, "The reconciler stopped, and will start again")
		}
	}, c.retry)
}

// campaign waits for the lease and serves one term.
func (c *candidate) campaign(ctx context.Context) error {
	lock := waitForLease(ctx, c.lock, c.retry)
	if lock == nil {
		return nil
	}
	won := make(chan context.Context, 1)
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Name: name, Lock: lock, ReleaseOnCancel: true,
		LeaseDuration: c.lease, RenewDeadline: c.renew, RetryPeriod: c.retry,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(held context.Context) { won <- held },
			OnStoppedLeading: func() {},
		},
	})
	if err != nil {
		return err
	}
	c.watchdog.SetLeaderElection(elector)
	defer c.watchdog.SetLeaderElection(nil)

	// The elector outlives ctx, so that the lease is released only after the work has stopped.
	electing, resign := context.WithCancel(context.WithoutCancel(ctx))
	var running wait.Group
	running.StartWithContext(electing, elector.Run)
	defer running.Wait()
	defer resign()

	select {
	case <-ctx.Done():
		return nil
	case held := <-won:
		term, end := context.WithCancel(ctx)
		defer end()
		defer context.AfterFunc(held, end)()
		return c.lead(term)
	}
}

func (c *candidate) lead(term context.Context) error {
	c.leading.Store(true)
	defer c.leading.Store(false)
	defer c.overdue.Store(false)

	stopped := make(chan error, 1)
	go func() { stopped <- c.work(term) }()
	select {
	case err := <-stopped:
		return err
	case <-term.Done():
	}
	select {
	case err := <-stopped:
		return err
	case <-time.After(c.lease):
		c.overdue.Store(true)
		return <-stopped
	}
}

// checkNotStuck fails for a leader that neither renews the lease nor stops. Only a restart helps.
func (c *candidate) checkNotStuck(r *http.Request) error {
	if c.overdue.Load() {
		return errors.New("the reconciler still runs after its term has ended")
	}
	return c.watchdog.Check(r)
}
