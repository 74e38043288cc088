package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/muster-dev/muster/certs"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/reconciler"
	"github.com/muster-dev/muster/internal/version"
	"github.com/muster-dev/muster/internal/watchdog"
	"github.com/muster-dev/muster/webhooks"
)

// A replica is one running Muster.
type replica struct {
	*options
	config *rest.Config

	store     certs.Store
	source    certs.Source
	listener  *listener
	candidate *candidate
	facts     cluster.Watched
	policies  *cluster.PolicyStore
	// admission runs the webhooks, their caches, the probes and the metrics.
	admission manager.Manager
}

func serve(ctx context.Context, o *options, log logr.Logger) error {
	config, namespace, err := o.connection()
	if err != nil {
		return err
	}
	routeLibraryLogs(log)
	if o.pprofAddress != "" {
		runtime.MemProfileRate = 512 << 10 // Go's default, which the program has turned off.
	}
	r, err := newReplica(o, config, namespace)
	if err != nil {
		return err
	}
	log.Info("Starting", "version", version.String(), "namespace", namespace, "certificates", o.certificates.source)
	return r.run(ctx, log)
}

func newReplica(o *options, config *rest.Config, namespace string) (*replica, error) {
	r := &replica{options: o, config: config}
	host, port, err := o.webhookHostPort()
	if err != nil {
		return nil, err
	}
	callers, err := o.callers.newCallers()
	if err != nil {
		return nil, err
	}
	r.listener = newListener(host, port, o.http2, &r.store, callers)
	if r.source, err = o.certificates.newSource(config, namespace); err != nil {
		return nil, err
	}
	lock, err := o.election.newLock(config, namespace)
	if err != nil {
		return nil, err
	}
	r.candidate = newCandidate(o.election, lock, r.reconcile)
	if r.admission, err = r.newAdmissionManager(namespace); err != nil {
		return nil, fmt.Errorf("set up the webhooks: %w", err)
	}
	return r, registerMetrics(metrics.Registry, &r.store, r.candidate)
}

// run returns after ctx has ended and the replica has drained, or when the webhooks fail. The lease
// goes at once, while all that admission needs stays up through the drain period.
func (r *replica) run(ctx context.Context, log logr.Logger) error {
	var tasks sync.WaitGroup
	defer tasks.Wait()
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServing()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	tasks.Go(func() { r.source.Run(logr.NewContext(serving, log.WithName("certificates")), &r.store) })
	if callers := r.listener.callers; callers != nil {
		tasks.Go(func() { callers.reload(serving) })
	}
	tasks.Go(func() { paceCollector(serving, &r.listener.reviews) })
	tasks.Go(func() { r.candidate.run(logr.NewContext(ctx, log.WithName("election"))) })
	tasks.Go(func() {
		<-ctx.Done()
		log.Info("Draining", "period", r.drainPeriod)
		r.listener.drain(serving, r.drainPeriod)
		stopServing()
	})
	return r.admission.Start(serving)
}

func (r *replica) newAdmissionManager(namespace string) (manager.Manager, error) {
	mgr, err := manager.New(r.config, manager.Options{
		Cache:                  r.cacheOptions(),
		WebhookServer:          r.listener,
		PprofBindAddress:       r.pprofAddress,
		HealthProbeBindAddress: r.healthAddress,
		Metrics:                metricsserver.Options{BindAddress: r.metricsAddress},
	})
	if err != nil {
		return nil, err
	}
	if r.facts, err = cluster.Watch(mgr, r.namespaces); err != nil {
		return nil, err
	}
	if r.policies, err = cluster.WatchPolicies(mgr, r.gangBackend, r.catalog, r.namespaces); err != nil {
		return nil, fmt.Errorf("watch policies: %w", err)
	}
	checkCertificate := func(*http.Request) error {
		_, err := r.store.GetCertificate(nil)
		return err
	}
	return mgr, errors.Join(
		webhooks.Register(mgr, webhooks.Options{
			Catalog: r.catalog, GangBackend: r.gangBackend, OwnerKinds: r.ownerKinds, Cluster: r.facts,
			Policies: r.policies, Namespace: namespace, Namespaces: r.namespaces,
		}),
		mgr.AddReadyzCheck("certificate", checkCertificate),
		mgr.AddReadyzCheck("port", mgr.GetWebhookServer().StartedChecker()),
		mgr.AddReadyzCheck("shutdown", r.listener.checkNotDraining),
		mgr.AddHealthzCheck("leader", r.candidate.checkNotStuck),
	)
}

// reconcile runs the reconciler and the watchdog for one term. A manager cannot start twice, so each term has its own.
func (r *replica) reconcile(term context.Context) error {
	if r.facts.Await(term) != nil {
		return nil //nolint:nilerr // The term is over.
	}
	mgr, err := manager.New(r.config, manager.Options{
		Cache:      r.cacheOptions(),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
		// No limit: were the manager to give up waiting, the next term would start beside stuck workers.
		GracefulShutdownTimeout: new(time.Duration(-1)),
	})
	var dog *watchdog.Watchdog
	if err == nil {
		dog, err = watchdog.Setup(mgr, watchdog.Options{Catalog: r.catalog, Policies: r.policies, Namespaces: r.namespaces})
	}
	if err == nil {
		err = reconciler.Setup(mgr, reconciler.Options{Workers: r.workers, Namespaces: r.namespaces, Kinds: r.catalog.Kinds, Facts: r.facts, Observer: dog})
	}
	if err != nil {
		return fmt.Errorf("set up the reconciler: %w", err)
	}
	return mgr.Start(term)
}
