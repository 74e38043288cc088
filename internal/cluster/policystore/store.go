// Package policystore keeps the cluster's WorkloadPolicies, and the labels of enabled namespaces, at
// hand for admission. It runs on every replica.
package policystore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
)

var (
	policyResource = v1alpha1.GroupVersion.WithResource("workloadpolicies")
	errNotReady    = errors.New("the policies have not been read yet")
)

// Store holds the policies that are in force.
type Store struct {
	log         logr.Logger
	gangBackend string
	// informer is untyped, so that one policy which does not decode cannot fail the whole list.
	informer   cache.SharedIndexInformer
	synced     func() bool
	namespaces *namespaces
	status     *statusWriter

	// valid belongs to the informer's handler.
	valid map[string]*v1alpha1.WorkloadPolicy
	set   atomic.Pointer[policy.Set]
}

// Watch keeps a Store current for as long as the manager runs. The replica is not ready before it is filled.
func Watch(mgr manager.Manager, gangBackend string) (*Store, error) {
	objects, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	metadataOnly, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	s, err := newStore(mgr.GetLogger().WithName("policies"), objects, metadataOnly, gangBackend)
	if err != nil {
		return nil, err
	}
	return s, errors.Join(mgr.Add(s), mgr.AddReadyzCheck("policies", func(*http.Request) error { return s.ready() }))
}

func newStore(log logr.Logger, objects dynamic.Interface, metadataOnly metadata.Interface, gangBackend string) (*Store, error) {
	informer := dynamicinformer.NewFilteredDynamicInformer(objects, policyResource, "", 0, nil, nil).Informer()
	s := &Store{
		log: log, gangBackend: gangBackend, informer: informer, valid: map[string]*v1alpha1.WorkloadPolicy{},
		namespaces: newNamespaces(metadataOnly),
		status:     newStatusWriter(log, objects.Resource(policyResource), informer.GetStore()),
	}
	s.set.Store(&policy.Set{GangBackend: gangBackend})
	registration, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) { s.put(object.(*unstructured.Unstructured)) },
		UpdateFunc: func(before, after any) {
			old, updated := before.(*unstructured.Unstructured), after.(*unstructured.Unstructured)
			if old.GetGeneration() != updated.GetGeneration() || old.GetUID() != updated.GetUID() {
				s.put(updated)
			}
		},
		DeleteFunc: func(object any) {
			name, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(object)
			delete(s.valid, name)
			s.publish()
		},
	})
	if err != nil {
		return nil, err
	}
	s.synced = registration.HasSynced
	return s, nil
}

// Start runs the store until the context ends.
func (s *Store) Start(ctx context.Context) error {
	go s.informer.RunWithContext(ctx)
	go s.namespaces.informer.RunWithContext(ctx)
	s.status.run(ctx)
	return nil
}

// NeedLeaderElection says that every replica needs the policies.
func (s *Store) NeedLeaderElection() bool {
	return false
}

func (s *Store) ready() error {
	if !s.synced() || !s.namespaces.informer.HasSynced() {
		return errNotReady
	}
	return nil
}

// For returns the policies in force, and the labels of a namespace if any of them selects by those.
func (s *Store) For(ctx context.Context, namespace string) (policy.Set, map[string]string, error) {
	if err := s.ready(); err != nil {
		return policy.Set{}, nil, err
	}
	set := *s.set.Load()
	if !set.NeedsNamespace() {
		return set, nil, nil
	}
	labels, err := s.namespaces.labels(ctx, namespace)
	return set, labels, err
}

func (s *Store) put(object *unstructured.Unstructured) {
	name := object.GetName()
	if p, err := parse(object); err != nil {
		// The cause is in the policy's status. It can quote a variable's value, so it stays out of the log.
		s.log.Info("Leaving out an invalid policy; its Ready condition says why", "policy", name)
		delete(s.valid, name)
	} else {
		s.valid[name] = p
	}
	s.publish()
	s.status.queue.Add(name)
}

func (s *Store) publish() {
	set, err := policy.NewSet(s.gangBackend, slices.Collect(maps.Values(s.valid)))
	if err != nil {
		s.log.Error(err, "Keeping the earlier policies")
		return
	}
	s.set.Store(&set)
}

// parse returns a stored policy, or why it cannot be used.
func parse(object *unstructured.Unstructured) (*v1alpha1.WorkloadPolicy, error) {
	var p v1alpha1.WorkloadPolicy
	if err := jsondoc.Decode(jsondoc.Marshal(object), &p); err != nil {
		return nil, fmt.Errorf("decode the policy: %w", err)
	}
	if errs := validation.CheckPolicy(&p); len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	return &p, nil
}
