package main

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

const (
	enabledNamespace = "research"
	plainNamespace   = "others"

	usualPolicies = 20
	// usualNodes give the rules about the cluster something to look at.
	usualNodes = 100
)

// A lab is a cluster with Muster and its usual policies.
type lab struct {
	*bench
	*cluster.Cluster
	// dir holds the certificate that the floor and the peers serve.
	dir         string
	certificate review.Certificate
	pprof       netip.AddrPort
	cleanups    []func()
}

// inLab runs work in a cluster of its own.
func (b *bench) inLab(ctx context.Context, components []cluster.Component, work func(*lab) error) (err error) {
	utilruntime.Must(v1alpha1.AddToScheme(cluster.Scheme))
	l := &lab{bench: b, pprof: cluster.FreeAddress()}
	options := cluster.Options{
		// The scheduler's CRD, since the policies ask for gangs. No pod is ever bound.
		Components:     append(components, cluster.Scheduler.CRDsOnly()),
		APIServerFlags: []string{"--enable-priority-and-fairness=false"},
	}
	if b.profileDir != "" {
		options.MusterFlags = []string{"--pprof-address=" + l.pprof.String()}
	}
	l.Cluster = cluster.New(options)
	if err := l.Start(ctx); err != nil {
		return err
	}
	defer l.stop()
	if l.dir, err = os.MkdirTemp("", "muster-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(l.dir)
	if err := l.furnish(ctx); err != nil {
		return err
	}
	return work(l)
}

func (l *lab) stop() {
	l.Stop()
	for _, cleanup := range l.cleanups {
		cleanup()
	}
}

func (l *lab) furnish(ctx context.Context) (err error) {
	if l.certificate, err = review.NewCertificate(); err != nil {
		return err
	}
	if err := l.certificate.WriteTo(l.dir); err != nil {
		return err
	}
	for _, name := range []string{enabledNamespace, plainNamespace} {
		if err := l.ensureNamespace(ctx, name); err != nil {
			return err
		}
	}
	if err := l.EnableNamespace(ctx, enabledNamespace); err != nil {
		return err
	}
	if err := l.addNodes(ctx, usualNodes); err != nil {
		return err
	}
	return l.setPolicies(ctx, usualPolicies)
}

// ensure creates those of the objects that do not exist.
func (l *lab) ensure(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := client.IgnoreAlreadyExists(l.Client.Create(ctx, object)); err != nil {
			return fmt.Errorf("create %s: %w", object.GetName(), err)
		}
	}
	return nil
}

// ensureNamespace also makes the service account that pods need, which no controller may be there to do.
func (l *lab) ensureNamespace(ctx context.Context, name string) error {
	return l.ensure(ctx,
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}},
		&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}},
	)
}

// createMany ensures the objects that build returns for 0 to count-1, several at a time.
func createMany[T client.Object](ctx context.Context, l *lab, count int, build func(int) T) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error { return l.ensure(ctx, build(i)) })
	}
	return group.Wait()
}

func (l *lab) addNodes(ctx context.Context, total int) error {
	return createMany(ctx, l, total, payload.Node)
}

// setPolicies leaves the cluster with that many policies, and Muster with time to read them.
func (l *lab) setPolicies(ctx context.Context, count int) error {
	if err := l.Client.DeleteAllOf(ctx, &v1alpha1.WorkloadPolicy{}); err != nil {
		return err
	}
	policies := payload.Policies(count)
	if err := createMany(ctx, l, count, func(i int) client.Object { return policies[i] }); err != nil {
		return err
	}
	return l.muster().AwaitQuiet(ctx)
}

// muster changes with each restart.
func (l *lab) muster() usage.Process { return usage.Process(l.Muster.PID()) }

// restartMuster returns when a new process has filled its caches.
func (l *lab) restartMuster(ctx context.Context) error {
	if err := l.Muster.Restart(ctx); err != nil {
		return err
	}
	return l.muster().AwaitQuiet(ctx)
}

// A cost is CPU time, and bytes allocated.
type cost struct {
	cpu   time.Duration
	bytes float64
}

// costToMuster returns what Muster spent while work ran.
func (l *lab) costToMuster(ctx context.Context, work func() error) (spent cost, err error) {
	allocated := func() (float64, error) {
		return usage.Metric(ctx, http.DefaultClient, "http://"+l.Muster.MetricsAddress.String()+"/metrics", "go_memstats_alloc_bytes_total")
	}
	before, err := allocated()
	if err != nil {
		return cost{}, err
	}
	if spent.cpu, err = l.muster().CPUDuring(work); err != nil {
		return cost{}, err
	}
	after, err := allocated()
	spent.bytes = after - before
	return spent, err
}
