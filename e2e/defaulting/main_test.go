// Package defaulting_test checks what real pods get from policies, TPU shapes and placement annotations.
package defaulting_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

var c = cluster.New(cluster.Options{
	Components: cluster.Standard(),
	Nodes:      []cluster.Node{{Name: "plain"}},
	Backend:    cluster.ChosenBackend(),
})

func TestMain(m *testing.M) {
	utilruntime.Must(v1alpha1.AddToScheme(cluster.Scheme))
	os.Exit(c.Run(m))
}

// eachKind runs a test for every kind that the cluster serves by default.
func eachKind(t *testing.T, test func(t *testing.T, kind string)) {
	t.Parallel()
	for _, kind := range build.Kinds() {
		if kind != "MPIJobV1" {
			t.Run(kind, func(t *testing.T) {
				cluster.OneBackendIsEnoughFor(t, kind)
				t.Parallel()
				test(t, kind)
			})
		}
	}
}

// TestMPIJobV1 swaps the CRD, before the parallel tests start.
func TestMPIJobV1(t *testing.T) {
	cluster.OneBackendIsEnoughFor(t, "MPIJobV1")
	c.Uninstall(t, cluster.MPIOperator)
	c.Install(t, cluster.MPIJobV1)
	t.Run("policy", func(t *testing.T) { checkDefaultsReachPods(t, "MPIJobV1") })
	t.Run("slice", func(t *testing.T) { checkSlice(t, "MPIJobV1") })
	c.Uninstall(t, cluster.MPIJobV1)
	c.Install(t, cluster.MPIOperator)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// start creates a workload. A CronJob is told of a missed run, so that it starts one now.
func start(t *testing.T, ns string, b build.Builder) client.Object {
	t.Helper()
	object := c.Apply(t, ns, b.String()).Must(t)
	if object.GetKind() == "CronJob" {
		must(t, c.RunNow(t.Context(), ns, object.GetName()))
	}
	return object
}

// putPolicy applies a policy to one namespace, and waits until it is in force.
func putPolicy(t *testing.T, ns, spec string) *v1alpha1.WorkloadPolicy {
	t.Helper()
	return putPolicyObject(t, ns, build.Policy(ns, spec))
}

func putPolicyObject(t *testing.T, ns string, policy *v1alpha1.WorkloadPolicy) *v1alpha1.WorkloadPolicy {
	t.Helper()
	policy.Name = ns
	policy.Spec.Match.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: ns}}
	var old v1alpha1.WorkloadPolicy
	if c.Client.Get(t.Context(), client.ObjectKeyFromObject(policy), &old) == nil {
		policy.ResourceVersion = old.ResourceVersion
		must(t, c.Client.Update(t.Context(), policy))
	} else {
		must(t, c.Client.Create(t.Context(), policy))
	}
	waitForReadiness(t, policy, metav1.ConditionTrue)
	return policy
}

func waitForReadiness(t *testing.T, policy *v1alpha1.WorkloadPolicy, want metav1.ConditionStatus) {
	t.Helper()
	cluster.WaitFor(t, "the policy's Ready condition is "+string(want), func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy); err != nil {
			return err
		}
		if ready := meta.FindStatusCondition(policy.Status.Conditions, "Ready"); ready == nil || ready.Status != want || ready.ObservedGeneration != policy.Generation {
			return fmt.Errorf("it is %v", ready)
		}
		return nil
	})
}

func byRank(pods []corev1.Pod) []corev1.Pod {
	rank := func(pod corev1.Pod) int {
		n, _ := strconv.Atoi(pod.Labels[api.LabelRank])
		return n
	}
	return slices.SortedFunc(slices.Values(pods), func(a, b corev1.Pod) int { return rank(a) - rank(b) })
}

func variable(container corev1.Container, name string) string {
	for _, env := range container.Env {
		if env.Name == name {
			return env.Value
		}
	}
	return ""
}
