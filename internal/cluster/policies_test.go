package cluster

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	metadatafake "k8s.io/client-go/metadata/fake"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/policy"
)

func storedPolicy(t *testing.T, name, spec string) runtime.Object {
	t.Helper()
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON([]byte(`{"apiVersion":"muster.dev/v1alpha1","kind":"WorkloadPolicy","metadata":{"name":"` + name + `"},"spec":` + spec + `}`)); err != nil {
		t.Fatal(err)
	}
	return &object
}

func TestGoodPoliciesApplyToANamespaceThatTheCacheHasNotSeen(t *testing.T) {
	objects := dynamicfake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), map[schema.GroupVersionResource]string{PolicyResource: "WorkloadPolicyList"},
		storedPolicy(t, "good", `{"match":{"namespaceSelector":{"matchLabels":{"tier":"gpu"}}},"queue":{"name":"good"}}`),
		storedPolicy(t, "unreadable", `{"priority":9,"queue":{"name":"unreadable"},"limits":{"maxResources":{"cpu":"1e99999999"}}}`),
		storedPolicy(t, "invalid", `{"priority":9,"queue":{"name":"invalid"},"match":{"kinds":["RayJob"]}}`))
	scheme := metadatafake.NewTestScheme()
	if err := metav1.AddMetaToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	// Without the label that enables it, the namespace stays out of the cache.
	namespaces := metadatafake.NewSimpleMetadataClient(scheme, &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: "research", Labels: map[string]string{"tier": "gpu"}},
	})
	store, err := newPolicyStore(logr.Discard(), objects, namespaces, "", admission.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := store.For(t.Context(), "research"); !errors.Is(err, errNotReady) {
		t.Errorf("before the start: got %v, want %v", err, errNotReady)
	}

	go func() { _ = store.Start(t.Context()) }()
	if err := wait.PollUntilContextTimeout(t.Context(), time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return store.ready() == nil, nil }); err != nil {
		t.Fatal(err)
	}
	set, labels, err := store.For(t.Context(), "research")
	if got := set.Select(policy.Target{Kind: "Job", NamespaceLabels: labels}).Defaults().Queue.Name; got != "good" || err != nil {
		t.Errorf("the queue is %q (%v), want that of the good policy", got, err)
	}
}
