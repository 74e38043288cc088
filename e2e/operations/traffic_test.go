package operations

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

// newJob returns a Job that asks for a gang of two.
func newJob(namespace string) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "train-" + rand.String(8), Annotations: map[string]string{"muster.dev/gang": "true"}},
		Spec: batchv1.JobSpec{
			Parallelism: new(int32(2)), Completions: new(int32(2)), CompletionMode: new(batchv1.IndexedCompletion),
			Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
				RestartPolicy: corev1.RestartPolicyNever,
				Containers:    []corev1.Container{{Name: "main", Image: "trainer:1"}},
			}},
		},
	}
}

func suspendedJob(namespace string) *batchv1.Job {
	job := newJob(namespace)
	job.Spec.Suspend = new(true)
	return job
}

func podOf(job *batchv1.Job) *corev1.Pod {
	template := job.Spec.Template.DeepCopy()
	template.Namespace, template.GenerateName = job.Namespace, job.Name+"-"
	return &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
}

func planned(job *batchv1.Job) bool {
	return job.Spec.Template.Labels[api.Prefix+"managed"] == "true"
}

// admit creates the Job, and fails unless Muster planned it.
func admit(ctx context.Context, job *batchv1.Job, options ...client.CreateOption) error {
	if err := c.Client.Create(ctx, job, options...); err != nil {
		return err
	}
	if !planned(job) {
		return errors.New("the Job did not pass through Muster")
	}
	return nil
}

// admitWithPod goes through all three webhook configurations.
func admitWithPod(ctx context.Context, job *batchv1.Job, options ...client.CreateOption) error {
	if err := admit(ctx, job, options...); err != nil {
		return err
	}
	return c.Client.Create(ctx, podOf(job), client.DryRunAll)
}

// servedNamespace returns an enabled namespace, once the API server sends its Jobs to Muster.
func servedNamespace(t *testing.T) string {
	t.Helper()
	namespace := c.Namespace(t)
	awaitAdmission(t, namespace)
	return namespace
}

func awaitAdmission(t *testing.T, namespace string) {
	t.Helper()
	cluster.WaitFor(t, "Muster admits a Job", func(ctx context.Context) error { return admitWithPod(ctx, newJob(namespace), client.DryRunAll) })
}

// awaitBypass waits until the API server stores Jobs without asking Muster.
func awaitBypass(t *testing.T, namespace string) {
	t.Helper()
	cluster.WaitFor(t, "a Job passes without Muster", func(ctx context.Context) error {
		job := newJob(namespace)
		if err := c.Client.Create(ctx, job, client.DryRunAll); err != nil || !planned(job) {
			return err
		}
		return errors.New("it was planned")
	})
}

// calledMuster reports whether a request failed because it needed a Muster that is down.
func calledMuster(err error) bool {
	return err != nil && strings.Contains(err.Error(), "failed calling webhook") && strings.Contains(err.Error(), ".muster.dev")
}

func caBundle(ctx context.Context) ([]byte, error) {
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := c.Client.Get(ctx, client.ObjectKey{Name: "muster"}, &configuration); err != nil {
		return nil, err
	}
	return configuration.Webhooks[0].ClientConfig.CABundle, nil
}

// withoutFailures makes requests for as long as the disturbance takes, and fails the test for each
// that fails. The API server keeps its connections open, and so would not notice a bad certificate
// for a while: each round also makes a new connection to every ready replica.
func withoutFailures(t *testing.T, namespace string, disturb func()) {
	t.Helper()
	rounds := 0
	round := func() {
		rounds++
		if err := errors.Join(admitWithPod(t.Context(), suspendedJob(namespace)), handshakes(t.Context())); err != nil {
			t.Errorf("round %d: %v", rounds, err)
		}
	}
	done := make(chan struct{})
	var traffic sync.WaitGroup
	traffic.Go(func() { wait.Until(round, 40*time.Millisecond, done) })
	defer func() {
		close(done)
		traffic.Wait()
		for range 10 { // A renewal can be over within a few rounds.
			round()
		}
		t.Logf("%d rounds of a Job, a pod and new connections", rounds)
	}()
	disturb()
}

func handshakes(ctx context.Context) error {
	bundle, err := caBundle(ctx)
	if err != nil {
		return err
	}
	for _, r := range node.ready() {
		if _, err := r.certificate(ctx, bundle); err != nil {
			return fmt.Errorf("connect to %s: %w", r.pod.Name, err)
		}
	}
	return nil
}
