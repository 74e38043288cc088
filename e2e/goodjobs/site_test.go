package goodjobs

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// site is one side of a case: a namespace, and the room that only its pods can use.
type site struct {
	*cluster.Cluster
	t         *testing.T
	namespace string
	// muster says whether Muster is enabled in the namespace.
	muster  bool
	outcome []string
}

func (s *site) open(t *testing.T) *site {
	s.t = t
	if s.muster {
		s.namespace = s.Namespace(t)
	} else {
		s.namespace = s.PlainNamespace(t)
	}
	return s
}

// slot is a resource that no other site has.
func (s *site) slot() corev1.ResourceName {
	return corev1.ResourceName("example.com/" + s.namespace)
}

// addRoom adds a node of so many slots. It outlives the case, since other sites' pods may land on it.
func (s *site) addRoom(slots int) {
	s.t.Helper()
	must(s.t, s.CreateNode(s.t.Context(), cluster.Node{Capacity: map[corev1.ResourceName]string{s.slot(): fmt.Sprint(slots)}}))
}

// create creates the documents of a manifest, and returns the first.
func (s *site) create(manifest string) *unstructured.Unstructured {
	s.t.Helper()
	return s.Create(s.t, s.namespace, manifest).Must(s.t)
}

// submit is [site.start] for a workload that was built.
func (s *site) submit(b build.Builder) *unstructured.Unstructured {
	s.t.Helper()
	return s.start(b.String())
}

// start creates a workload. A CronJob starts one run at once.
func (s *site) start(manifest string) *unstructured.Unstructured {
	s.t.Helper()
	workload := s.create(manifest)
	if workload.GetKind() == "CronJob" {
		must(s.t, s.RunNow(s.t.Context(), s.namespace, workload.GetName()))
	}
	return workload
}

// patch sends a merge patch.
func (s *site) patch(object client.Object, patch string) {
	s.t.Helper()
	must(s.t, s.Client.Patch(s.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// usePolicy gives the namespace one more policy whose spec is the YAML, and waits until it is in force.
// Where Muster is off, it does nothing.
func (s *site) usePolicy(spec string) {
	s.t.Helper()
	if !s.muster {
		return
	}
	policy := build.Policy("", spec)
	policy.GenerateName = s.namespace + "-"
	policy.Spec.Match.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.namespace}}
	must(s.t, s.Client.Create(s.t.Context(), policy))
	s.t.Cleanup(func() { must(s.t, s.Client.Delete(context.Background(), policy)) })
	cluster.WaitFor(s.t, "the policy is Ready", func(ctx context.Context) error {
		err := s.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy)
		if err == nil && !meta.IsStatusConditionTrue(policy.Status.Conditions, "Ready") {
			return fmt.Errorf("its conditions are %v", policy.Status.Conditions)
		}
		return err
	})
}

// running waits until exactly so many pods are Ready, and observes that.
func (s *site) running(count int, options ...client.ListOption) []corev1.Pod {
	s.t.Helper()
	pods := s.WaitForReadyPods(s.t, s.namespace, count, options...)
	s.observe("%d pods run", len(pods))
	return pods
}
