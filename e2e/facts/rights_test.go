package facts_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/muster-dev/muster/e2e/cluster"
	reading "github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/facts"
)

// quotaReader may read the quotas of the site, and nothing else.
func (s site) quotaReader() *rest.Config {
	s.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: quotas},
  rules: [{apiGroups: [""], resources: [resourcequotas], verbs: [list, watch]}]}`)
	s.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: quotas},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: quotas}, subjects: [{kind: User, name: NAME}]}`)
	config := rest.CopyConfig(c.Config)
	config.Impersonate.UserName = s.name
	return config
}

func (s site) knowsOnlyItsQuota(known facts.Cluster) error {
	_, classes := known.PriorityClasses()
	if quotas := known.Quotas(s.name); len(quotas) != 1 || classes || known.Nodes() != nil {
		return fmt.Errorf("%d quotas; classes known: %t; nodes known: %t", len(quotas), classes, known.Nodes() != nil)
	}
	return nil
}

func TestLoadReadsWhatItMay(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	s.create(gpuQuota)
	config := s.quotaReader()
	cluster.WaitFor(t, "the quota alone is read", func(ctx context.Context) error {
		known, forbidden, err := reading.Load(ctx, config, []string{s.name, "default"})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(forbidden, "nodes") || slices.Contains(forbidden, s.name+"/resource quotas") {
			return fmt.Errorf("these are said to be forbidden: %q", forbidden)
		}
		return s.knowsOnlyItsQuota(known)
	})
}

func TestWatchBecomesReadyWithNarrowRights(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	health := cluster.FreeAddress().String()
	mgr, err := manager.New(s.quotaReader(), manager.Options{HealthProbeBindAddress: health, Metrics: server.Options{BindAddress: "0"}})
	if err != nil {
		t.Fatal(err)
	}
	known, err := reading.Watch(mgr, []string{s.name})
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	cluster.WaitFor(t, "the facts are ready", func(context.Context) error {
		response, err := http.Get("http://" + health + "/readyz/facts")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("the probe says %s", response.Status)
		}
		return nil
	})
	s.create(gpuQuota)
	cluster.WaitFor(t, "the quota alone is known", func(context.Context) error { return s.knowsOnlyItsQuota(known) })
}
