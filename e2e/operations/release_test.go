package operations

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const policy = `
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: keepsake}
spec: {match: {namespaceSelector: {matchLabels: {absent: "true"}}}}
`

func TestReplicasAreSpreadAndProtected(t *testing.T) {
	install(t)
	pods := c.WaitForReadyPods(t, home, 2) // The namespace enforces the restricted level.
	if pods[0].Spec.NodeName == pods[1].Spec.NodeName {
		t.Errorf("both replicas are on %s", pods[0].Spec.NodeName)
	}
	if priority := *pods[0].Spec.Priority; priority != 1e9 {
		t.Errorf("the priority is %d", priority)
	}
	c.Kubectl("wait", "poddisruptionbudget/muster", "--namespace", home, "--timeout=3m", "--for=jsonpath={.status.disruptionsAllowed}=1").Must(t)
}

// nextChart returns a later version of the chart, whose CRD has another singular name.
func nextChart(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(chart)))
	for file, edit := range map[string][2]string{
		"Chart.yaml":     {"appVersion: ", "appVersion: next-"},
		"files/crd.yaml": {"    singular: workloadpolicy\n", "    singular: nextpolicy\n"},
	} {
		path := filepath.Join(dir, file)
		check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(edit[0]), []byte(edit[1]), 1), 0o600))
	}
	return dir
}

func TestUpgradeAndRemovalLeaveJobsAndPoliciesAlone(t *testing.T) {
	install(t)
	namespace := servedNamespace(t)
	job := newJob(namespace)
	check(t, admit(t.Context(), job))
	running := c.WaitForReadyPods(t, namespace, 2)
	c.Apply(t, "", policy).Must(t)

	t.Run("an upgrade fails no request, keeps the CA and brings the new CRD", func(t *testing.T) {
		before := must(caBundle(t.Context()))
		withoutFailures(t, servedNamespace(t), func() {
			apply(t, nextChart(t))
			awaitRollout(t)
			node.awaitExits(t)
		})
		if !bytes.Equal(before, must(caBundle(t.Context()))) {
			t.Error("the CA changed")
		}
		if got := c.Kubectl("get", "crd/workloadpolicies.muster.dev", "--output=jsonpath={.spec.names.singular}").Must(t); got != "nextpolicy" {
			t.Errorf("the CRD still says %q", got)
		}
	})
	t.Run("the emergency switch holds until the next upgrade", func(t *testing.T) {
		c.Kubectl("delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--selector=app.kubernetes.io/name=muster").Must(t)
		awaitBypass(t, namespace)
		c.Helm("upgrade", "muster", nextChart(t), "--namespace", home, "--reuse-values", "--wait").Must(t)
		awaitAdmission(t, namespace)
	})
	t.Run("removal leaves the policies, and nothing that blocks", func(t *testing.T) {
		uninstall(t)
		node.awaitExits(t)
		awaitBypass(t, namespace)
		left := c.Kubectl("get", "--all-namespaces", "--output=name", "--selector=app.kubernetes.io/name=muster",
			"mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,clusterrolebindings,roles,rolebindings,priorityclasses,services,deployments").Must(t)
		if left != "" {
			t.Errorf("left behind:\n%s", left)
		}
		if secrets := c.Kubectl("get", "secrets", "--namespace", home, "--output=name").Must(t); strings.Contains(secrets, "muster-ca") {
			t.Error("the CA's key was left behind")
		}
		c.Kubectl("delete", "workloadpolicies.muster.dev/keepsake").Must(t)
	})
	t.Run("the Job ran throughout, and still gets new pods", func(t *testing.T) {
		for _, pod := range running {
			check(t, c.Client.Get(t.Context(), client.ObjectKeyFromObject(&pod), &corev1.Pod{}))
		}
		check(t, c.Client.Patch(t.Context(), job, mergePatch(`{"spec":{"suspend":true}}`)))
		c.WaitForPods(t, namespace, 0)
		check(t, c.Client.Patch(t.Context(), job, mergePatch(`{"spec":{"suspend":false}}`)))
		c.WaitForReadyPods(t, namespace, 2)
	})
}
