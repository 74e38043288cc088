// Package validations holds a platform team's own rules, their exceptions and the audit to a real API server.
package validations

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/testing/build"
)

var declaredKind, _ = filepath.Abs("../../examples/kinds/statefulset.yaml")

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{
		cluster.Controllers, cluster.JobSet, cluster.LWS.CRDsOnly(), cluster.MPIOperator.CRDsOnly(), cluster.TrainingOperator.CRDsOnly(),
		cluster.KubeRay.CRDsOnly(), cluster.Trainer.CRDsOnly(), cluster.Volcano.Component.CRDsOnly(),
	},
	MusterFlags: []string{"--kinds=" + declaredKind},
})

func TestMain(m *testing.M) {
	utilruntime.Must(v1alpha1.AddToScheme(cluster.Scheme))
	os.Exit(c.Run(m))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enforce creates a policy that matches only in one namespace, and waits until it is in force.
func enforce(t *testing.T, ns string, policy *v1alpha1.WorkloadPolicy) *v1alpha1.WorkloadPolicy {
	t.Helper()
	policy.Spec.Match.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: ns}}
	must(t, c.Client.Create(t.Context(), policy))
	t.Cleanup(func() { must(t, c.Client.Delete(context.WithoutCancel(t.Context()), policy)) })
	awaitStatus(t, policy, "it is Ready", func() bool { return true })
	return policy
}

// awaitStatus leaves the policy as it is stored then.
func awaitStatus(t *testing.T, policy *v1alpha1.WorkloadPolicy, what string, holds func() bool) {
	t.Helper()
	cluster.WaitFor(t, what, func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy); err != nil {
			return err
		}
		if ready := meta.FindStatusCondition(policy.Status.Conditions, "Ready"); ready == nil || ready.Reason != "InForce" || ready.ObservedGeneration != policy.Generation || !holds() {
			return fmt.Errorf("its status is %+v", policy.Status)
		}
		return nil
	})
}

func check(t *testing.T, stdin string, args ...string) (r report.Report, exitCode int) {
	t.Helper()
	result := c.CLI(append([]string{"check", "-o", "json", "--kinds", declaredKind}, args...)...).WithInput(stdin).Run(t)
	if err := json.NewDecoder(strings.NewReader(result.Stdout)).Decode(&r); err != nil {
		t.Fatalf("%v: %s", err, result)
	}
	return r, result.ExitCode
}

var ruleID = regexp.MustCompile(` \[([a-z0-9/-]+)\](?:; |$)`)

// refusedBy returns the rules that a refusal names, or else all of its text.
func refusedBy(err error) string {
	if err == nil {
		return ""
	}
	var ids []string
	for _, match := range ruleID.FindAllStringSubmatch(err.Error(), -1) {
		ids = append(ids, match[1])
	}
	if len(ids) == 0 {
		return err.Error()
	}
	return joined(ids)
}

func joined(ids []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(ids))), " ")
}

func fromHub(b build.Builder) build.Builder {
	return b.Container(func(c *corev1.Container) { c.Image = "python:3.13" })
}

const registryRule = `{name: registry, forEach: container, expression: 'container.image.startsWith("registry.example.com/")', message: use our registry}`
