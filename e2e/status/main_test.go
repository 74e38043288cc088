// Package status tests "muster status" and the server's watchdog against real controllers and a real scheduler. Only
// what a kubelet would report is written by the tests.
package status

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli"
	"github.com/muster-dev/muster/internal/cli/status"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	gpu     = corev1.ResourceName("nvidia.com/gpu")
	account = "system:serviceaccount:muster-system:muster"
)

var c = cluster.New(cluster.Options{
	Components: components(),
	Nodes: []cluster.Node{
		{Name: "shared-0", Capacity: map[corev1.ResourceName]string{gpu: "4000"}},
		{Name: "reserved-0", Labels: map[string]string{"pool": "reserved"}, Taints: []corev1.Taint{{Key: "team", Effect: corev1.TaintEffectNoSchedule}}},
	},
	APIServerFlags: []string{"--audit-log-path=-", "--audit-policy-file=" + must(filepath.Abs("testdata/audit.yaml"))},
	MusterFlags:    []string{"--gang-backend=scheduler-plugins"},
})

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("test.parallel", "16")) // The tests mostly wait. The command line is parsed later, and wins.
	os.Exit(c.Run(m))
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}

// muster runs a command in this process, which is much cheaper than starting the binary for each poll.
func muster(ctx context.Context, args ...string) cluster.Result {
	streams, _, out, errOut := genericiooptions.NewTestIOStreams()
	code := cli.Run(ctx, slices.Concat([]string{"muster"}, args, []string{"--kubeconfig", c.Kubeconfig}), streams)
	return cluster.Result{Stdout: out.String(), Stderr: errOut.String(), ExitCode: code}
}

func decoded[T any](ctx context.Context, args ...string) (answer T, err error) {
	result := muster(ctx, append(args, "-o", "json")...)
	if result.ExitCode != 0 {
		return answer, errors.New(result.String())
	}
	err = json.Unmarshal([]byte(result.Stdout), &answer)
	return answer, err
}

func list(ctx context.Context, flags ...string) ([]status.Row, error) {
	listing, err := decoded[status.Listing](ctx, append([]string{"status"}, flags...)...)
	return listing.Workloads, err
}

// job returns a workload of two pods, with 8 GPUs each.
func job(kind, name string) build.Builder {
	return build.New(kind).Name(name).Limit(gpu, "8").Label("suite", "status")
}

// manual leaves the status of the pods to the test.
func manual(t *corev1.PodTemplateSpec) {
	metav1.SetMetaDataAnnotation(&t.ObjectMeta, cluster.ManualStatus, "")
}

// pool adds nodes with 8 GPUs each, and returns an edit that puts pods there. No other test's pods get there.
func pool(t *testing.T, name string, nodes int) func(*corev1.PodTemplateSpec) {
	t.Helper()
	for i := range nodes {
		c.AddNode(t, cluster.Node{
			Name: fmt.Sprint(name, "-", i), Labels: map[string]string{"pool": name},
			Taints: []corev1.Taint{{Key: name, Effect: corev1.TaintEffectNoSchedule}}, Capacity: map[corev1.ResourceName]string{gpu: "8"},
		})
	}
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.NodeSelector = map[string]string{"pool": name}
		t.Spec.Tolerations = []corev1.Toleration{{Key: name, Operator: corev1.TolerationOpExists}}
	}
}

// setPolicy gives a namespace a policy of the same name, with these fields of a spec.
func setPolicy(t *testing.T, namespace, fields string) *unstructured.Unstructured {
	t.Helper()
	policy := c.Apply(t, "", fmt.Sprintf(`{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: %[1]s},
  spec: {match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}}, %[2]s}}`, namespace, fields)).Must(t)
	t.Cleanup(func() { _ = c.Client.Delete(context.Background(), policy) })
	awaitReady(t, policy, "")
	return policy
}

// awaitReady waits for a Ready condition on the policy's present spec, whose reason and message hold a text.
func awaitReady(t *testing.T, policy *unstructured.Unstructured, text string) {
	t.Helper()
	cluster.WaitFor(t, "the policy's status says "+text, func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(policy), policy); err != nil {
			return err
		}
		said := string(must(json.Marshal(policy.Object["status"])))
		if !strings.Contains(said, fmt.Sprintf(`"observedGeneration":%d`, policy.GetGeneration())) || !strings.Contains(said, text) {
			return errors.New(said)
		}
		return nil
	})
}

// boundPods waits until so many pods whose names start alike have a node.
func boundPods(t *testing.T, namespace, prefix string, count int) (pods []corev1.Pod) {
	t.Helper()
	cluster.WaitFor(t, fmt.Sprintf("%d pods of %s have nodes", count, prefix), func(ctx context.Context) (err error) {
		pods, err = c.Pods(ctx, namespace)
		pods = slices.DeleteFunc(pods, func(p corev1.Pod) bool { return !strings.HasPrefix(p.Name, prefix) || p.Spec.NodeName == "" })
		if err == nil && len(pods) != count {
			return fmt.Errorf("%d do", len(pods))
		}
		return err
	})
	return pods
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

var (
	noSuchImage = waiting("ErrImagePull", "rpc error: code = NotFound desc = failed to pull and unpack image: not found")
	noSuchToken = waiting("CreateContainerConfigError", `secret "token" not found`)
)

// block has the containers of so many pods wait.
func block(t *testing.T, namespace, prefix string, count int, state corev1.ContainerState) []corev1.Pod {
	t.Helper()
	pods := boundPods(t, namespace, prefix, count)
	for i := range pods {
		c.UpdatePodStatus(t, &pods[i], func(status *corev1.PodStatus) {
			container := pods[i].Spec.Containers[0]
			status.ContainerStatuses = []corev1.ContainerStatus{{Name: container.Name, Image: container.Image, State: state}}
		})
	}
	return pods
}

// kueueLags matches a refusal by Kueue while its cache lacks a new Job. The retry comes later than these tests' stuck.after.
var kueueLags = regexp.MustCompile(`"mpod\.kb\.io" denied the request: \S+ "\S+" not found`)

// verdicts returns the server's Events on stuck workloads by the name of the workload, oldest first.
func verdicts(ctx context.Context, namespace string) (map[string][]corev1.Event, error) {
	var events corev1.EventList
	err := c.Client.List(ctx, &events, client.InNamespace(namespace), client.MatchingFields{"reportingComponent": "muster"})
	byName := map[string][]corev1.Event{}
	for _, event := range events.Items {
		if slices.Contains([]string{"Stuck", "Unstuck", "Suspended"}, event.Reason) && !kueueLags.MatchString(event.Message) {
			byName[event.InvolvedObject.Name] = append(byName[event.InvolvedObject.Name], event)
		}
	}
	return byName, err
}

// gist gives "Stuck image-pull, Unstuck image-pull".
func gist(events []corev1.Event) string {
	var parts []string
	for _, event := range events {
		parts = append(parts, event.Reason+" "+event.Annotations["muster.dev/cause"])
	}
	return strings.Join(parts, ", ")
}

// awaitVerdicts waits until a workload has exactly these, and returns the last.
func awaitVerdicts(t *testing.T, namespace, name, want string) (last corev1.Event) {
	t.Helper()
	cluster.WaitFor(t, name+" has the Events "+want, func(ctx context.Context) error {
		all, err := verdicts(ctx, namespace)
		if got := gist(all[name]); err != nil || got != want {
			return errors.Join(err, fmt.Errorf("it has %q", got))
		}
		last = all[name][len(all[name])-1]
		return nil
	})
	return last
}
