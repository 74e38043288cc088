package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	enabledLabel = "muster.dev/enabled"
	managedLabel = "muster.dev/managed"

	// probeNamespace is enabled, and stays empty: it is where the cluster checks that Muster answers.
	probeNamespace = "muster-probe"
)

// Namespace returns a new namespace in which Muster is enabled. It is deleted when the test ends.
// If the test fails, its output gets the namespace's warning Events and what the logs say of it.
func (c *Cluster) Namespace(t testing.TB) string {
	t.Helper()
	return c.testNamespace(t, true)
}

// PlainNamespace is like [Cluster.Namespace], but Muster is not enabled in it.
func (c *Cluster) PlainNamespace(t testing.TB) string {
	t.Helper()
	return c.testNamespace(t, false)
}

// Enable enables Muster in a namespace that exists, and waits until the API server acts on that.
func (c *Cluster) Enable(t testing.TB, namespace string) {
	t.Helper()
	must(t, c.EnableNamespace(contextOf(t), namespace))
}

// EnableNamespace is [Cluster.Enable] for a caller that is not a test.
func (c *Cluster) EnableNamespace(ctx context.Context, namespace string) error {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{%q:"true"}}}`, enabledLabel))
	if err := c.Client.Patch(ctx, &corev1.Namespace{ObjectMeta: named("", namespace)}, patch); err != nil {
		return err
	}
	if c.options.NoMuster {
		return nil
	}
	return c.awaitMuster(ctx, namespace)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// givenNames is needed since, among hundreds of nodes, five random characters do repeat.
var givenNames sync.Map

// uniqueName makes a DNS label of any text.
func uniqueName(text string) string {
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	for {
		unique := strings.Trim(fmt.Sprintf("%.30s", name), "-") + "-" + rand.String(5)
		if _, taken := givenNames.LoadOrStore(unique, true); !taken {
			return unique
		}
	}
}

func (c *Cluster) testNamespace(t testing.TB, enabled bool) string {
	t.Helper()
	name := uniqueName(t.Name())
	must(t, c.createNamespace(contextOf(t), name, enabled))
	t.Cleanup(func() {
		if t.Failed() {
			c.logWarningEvents(t, name)
			c.logMentions(t, name)
		}
		must(t, client.IgnoreNotFound(c.Client.Delete(contextOf(t), &corev1.Namespace{ObjectMeta: named("", name)})))
	})
	return name
}

// createNamespace also makes the service account that pods need, so that no test waits for it.
func (c *Cluster) createNamespace(ctx context.Context, name string, enabled bool) error {
	namespace := &corev1.Namespace{ObjectMeta: named("", name)}
	if enabled {
		namespace.Labels = map[string]string{enabledLabel: "true"}
	}
	return c.ensure(ctx, namespace, &corev1.ServiceAccount{ObjectMeta: named(name, "default")})
}

// awaitMuster waits until a dry run of a Job comes back with Muster's label.
func (c *Cluster) awaitMuster(ctx context.Context, namespace string) error {
	return Poll(ctx, "Muster admits workloads in "+namespace, func(ctx context.Context) error {
		job, err := c.probe(ctx, namespace)
		if err == nil && job.Spec.Template.Labels[managedLabel] == "" {
			return errors.New("a Job came back without " + managedLabel)
		}
		return err
	})
}

func (c *Cluster) probe(ctx context.Context, namespace string) (*batchv1.Job, error) {
	job := &batchv1.Job{ObjectMeta: named(namespace, uniqueName("probe"))}
	job.Spec.Template.Spec = corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: "probe", Image: "probe"}},
	}
	return job, c.Client.Create(ctx, job, client.DryRunAll)
}

func (c *Cluster) logWarningEvents(t testing.TB, namespace string) {
	t.Helper()
	var events corev1.EventList
	if err := c.Client.List(contextOf(t), &events, client.InNamespace(namespace), client.MatchingFields{"type": corev1.EventTypeWarning}); err != nil {
		t.Log("list Events:", err)
	}
	for _, event := range events.Items[max(0, len(events.Items)-logTail):] {
		t.Logf("Event on %s %s: %s: %s", event.InvolvedObject.Kind, event.InvolvedObject.Name, event.Reason, event.Message)
	}
}
