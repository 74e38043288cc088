// Package limits_test holds a policy's limits to what a user with the edit role can do.
package limits_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

var c = cluster.New(cluster.Options{
	Components:  cluster.Standard(),
	Nodes:       []cluster.Node{{Name: "plain"}},
	MusterFlags: []string{"--gang-backend=scheduler-plugins"},
})

func TestMain(m *testing.M) {
	utilruntime.Must(v1alpha1.AddToScheme(cluster.Scheme))
	os.Exit(c.Run(m))
}

// editorRights adds the custom kinds to the edit role, as the operators' editor roles do once they are aggregated.
const editorRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: workloads-edit
  labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
  - apiGroups: [jobset.x-k8s.io, leaderworkerset.x-k8s.io, kubeflow.org]
    resources: [jobsets, leaderworkersets, mpijobs, pytorchjobs, tfjobs, xgboostjobs, paddlejobs, jaxjobs, "*/scale"]
    verbs: [get, list, watch, create, update, patch, delete]
`

// editor is a user who is bound to the edit role in a namespace of their own, in which Muster is enabled.
type editor struct {
	client.Client
	// ns is the name of the namespace, and of the user.
	ns string
}

func newEditor(t *testing.T) editor {
	t.Helper()
	ns := c.Namespace(t)
	c.Apply(t, ns, editorRights+fmt.Sprintf(`---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: edit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{kind: User, name: %s}]
`, ns)).Must(t)
	e := editor{Client: c.ClientAs(t, ns), ns: ns}
	e.waitForRight(t, authorizationv1.ResourceAttributes{Namespace: ns, Verb: "create", Group: "jobset.x-k8s.io", Resource: "jobsets"})
	return e
}

func (e editor) waitForRight(t *testing.T, right authorizationv1.ResourceAttributes) {
	t.Helper()
	cluster.WaitFor(t, "the user may "+right.Verb+" "+right.Resource, func(ctx context.Context) error {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right}}
		if err := e.Create(ctx, review); err != nil || review.Status.Allowed {
			return err
		}
		return fmt.Errorf("the review says %+v", review.Status)
	})
}

// apply sends a manifest as the user, by server-side apply.
func (e editor) apply(t *testing.T, manifest string, options ...cluster.SendOption) cluster.Answer {
	t.Helper()
	return c.Apply(t, e.ns, manifest, append([]cluster.SendOption{cluster.Through(e.Client)}, options...)...)
}

// scale sets a workload's /scale subresource as the user.
func (e editor) scale(t *testing.T, b build.Builder, replicas int) error {
	t.Helper()
	object := cluster.Parse(t, b.String())[0]
	object.SetNamespace(e.ns)
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
	return e.SubResource("scale").Patch(t.Context(), object, patch)
}

// kubectl returns a command that runs as the user, in their namespace.
func (e editor) kubectl(args ...string) cluster.Command {
	return c.Kubectl(append([]string{"--as", e.ns, "--namespace", e.ns}, args...)...)
}

// policyFor returns a policy named NAMESPACE-NAME that matches only in that namespace.
func policyFor(ns, name, spec string) *v1alpha1.WorkloadPolicy {
	policy := build.Policy(ns+"-"+name, spec)
	policy.Spec.Match.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: ns}}
	return policy
}

// putPolicy has the administrator create or replace [policyFor]'s policy, and waits until it is in force.
func putPolicy(t *testing.T, ns, name, spec string) *v1alpha1.WorkloadPolicy {
	t.Helper()
	policy := policyFor(ns, name, spec)
	var old v1alpha1.WorkloadPolicy
	if c.Client.Get(t.Context(), client.ObjectKeyFromObject(policy), &old) == nil {
		policy.ResourceVersion = old.ResourceVersion
		must(t, c.Client.Update(t.Context(), policy))
	} else {
		must(t, c.Client.Create(t.Context(), policy))
	}
	waitUntilReady(t, policy)
	return policy
}

// waitUntilReady leaves the policy as it is stored then.
func waitUntilReady(t *testing.T, policy *v1alpha1.WorkloadPolicy) {
	t.Helper()
	cluster.WaitFor(t, "the policy is Ready", func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy); err != nil {
			return err
		}
		ready := meta.FindStatusCondition(policy.Status.Conditions, "Ready")
		if ready == nil || ready.Status != metav1.ConditionTrue || ready.ObservedGeneration != policy.Generation {
			return fmt.Errorf("its condition is %v", ready)
		}
		return nil
	})
}

// eachKind runs a test in parallel for every kind that the cluster serves.
func eachKind(t *testing.T, test func(t *testing.T, kind string)) {
	t.Parallel()
	for _, kind := range build.Kinds() {
		if kind != "MPIJobV1" {
			t.Run(kind, func(t *testing.T) {
				t.Parallel()
				test(t, kind)
			})
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refused wants an error with each of the mentions.
func refused(t *testing.T, what string, err error, mentions ...string) {
	t.Helper()
	for _, mention := range mentions {
		if err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%s: got %v, want a refusal with %q", what, err, mention)
		}
	}
}
