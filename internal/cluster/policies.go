package cluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
)

// PolicyResource is the place of WorkloadPolicies in the API.
var PolicyResource = v1alpha1.GroupVersion.WithResource("workloadpolicies")

var errNotReady = errors.New("the policies have not been read yet")

// PolicyStore keeps the policies in force, and the labels of enabled namespaces, at hand for admission on every replica.
type PolicyStore struct {
	log         logr.Logger
	gangBackend string
	catalog     admission.Catalog
	// informer is untyped, so that one policy which does not decode cannot fail the whole list.
	informer   cache.SharedIndexInformer
	synced     func() bool
	namespaces *namespaces
	client     dynamic.ResourceInterface
	right      suspendRight
	// unreported holds the names of the policies whose status may be out of date.
	unreported workqueue.TypedRateLimitingInterface[string]

	// valid belongs to the informer's handler.
	valid map[string]*v1alpha1.WorkloadPolicy
	set   atomic.Pointer[policy.Set]
}

// WatchPolicies keeps a PolicyStore current for as long as the manager runs. The replica is not ready before it is filled.
// Empty namespaces means all.
func WatchPolicies(mgr manager.Manager, gangBackend string, catalog admission.Catalog, namespaces []string) (*PolicyStore, error) {
	objects, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	metadataOnly, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	s, err := newPolicyStore(mgr.GetLogger().WithName("policies"), objects, metadataOnly, gangBackend, catalog)
	if err != nil {
		return nil, err
	}
	authorization, err := authorizationclient.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	s.right = suspendRight{reviews: authorization.SelfSubjectAccessReviews(), kinds: catalog.Kinds, namespace: cmp.Or(namespaces...)}
	return s, errors.Join(mgr.Add(s), mgr.AddReadyzCheck("policies", func(*http.Request) error { return s.ready() }))
}

func newPolicyStore(log logr.Logger, objects dynamic.Interface, metadataOnly metadata.Interface, gangBackend string, catalog admission.Catalog) (*PolicyStore, error) {
	informer := dynamicinformer.NewFilteredDynamicInformer(objects, PolicyResource, "", 0, nil, nil).Informer()
	s := &PolicyStore{
		log: log, gangBackend: gangBackend, catalog: catalog, informer: informer, valid: map[string]*v1alpha1.WorkloadPolicy{},
		namespaces: newNamespaces(metadataOnly), client: objects.Resource(PolicyResource),
		unreported: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]()),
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
func (s *PolicyStore) Start(ctx context.Context) error {
	go s.informer.RunWithContext(ctx)
	go s.namespaces.informer.RunWithContext(ctx)
	s.writeStatuses(ctx)
	return nil
}

// NeedLeaderElection says that every replica needs the policies.
func (s *PolicyStore) NeedLeaderElection() bool {
	return false
}

func (s *PolicyStore) ready() error {
	if !s.synced() || !s.namespaces.informer.HasSynced() {
		return errNotReady
	}
	return nil
}

// For returns the policies in force, and the labels of a namespace. Unless a policy selects by those, only
// warnings need them, which are not worth a request or a failure.
func (s *PolicyStore) For(ctx context.Context, namespace string) (policy.Set, map[string]string, error) {
	if err := s.ready(); err != nil {
		return policy.Set{}, nil, err
	}
	set := *s.set.Load()
	if !set.NeedsNamespace() {
		labels, _ := s.namespaces.cachedLabels(namespace)
		return set, labels, nil
	}
	labels, err := s.namespaces.labels(ctx, namespace)
	return set, labels, err
}

// Cached is For without a request. It knows only the namespaces that are enabled, and none before the policies have been read.
func (s *PolicyStore) Cached(namespace string) (set policy.Set, labels map[string]string, enabled bool) {
	labels, enabled = s.namespaces.cachedLabels(namespace)
	return *s.set.Load(), labels, enabled && s.ready() == nil
}

// EnabledNamespaces returns their names.
func (s *PolicyStore) EnabledNamespaces() []string {
	return s.namespaces.informer.GetStore().ListKeys()
}

// All returns the policies that have been read so far.
func (s *PolicyStore) All() policy.Set {
	return *s.set.Load()
}

func (s *PolicyStore) put(object *unstructured.Unstructured) {
	name := object.GetName()
	if p, err := s.catalog.LoadPolicy(jsondoc.Marshal(object)); err != nil {
		// The cause is in the policy's status. It can quote a variable's value, so it stays out of the log.
		s.log.Info("Leaving out an invalid policy; its Ready condition says why", "policy", name)
		delete(s.valid, name)
	} else {
		if len(p.Lost) > 0 {
			s.log.Info("Leaving out some entries of a policy; its Ready condition says which", "policy", name)
		}
		s.valid[name] = p.WorkloadPolicy
	}
	s.publish()
	s.unreported.Add(name)
}

func (s *PolicyStore) publish() {
	set, err := policy.NewSet(s.gangBackend, slices.Collect(maps.Values(s.valid)))
	if err != nil {
		s.log.Error(err, "Keeping the earlier policies")
		return
	}
	s.set.Store(&set)
}
