package differential

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/internal/generator"
	"github.com/muster-dev/muster/workload"
)

const (
	nodeName = "node"

	// A batch is over when nothing new has appeared for quiet. While a workload that Muster admits is
	// still incomplete, that time is patience.
	quiet    = 8 * time.Second
	patience = 90 * time.Second
)

// batch is trials that are created together, in a namespace of their own.
type batch struct {
	namespace string
	trials    map[string]*trial
}

func (b batch) run(ctx context.Context) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: b.namespace, Name: "default"}}
	for _, object := range []client.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: b.namespace}}, account} {
		if err := c.Client.Create(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	if err := b.each(ctx, b.create); err != nil {
		return err
	}
	if err := b.watch(ctx); err != nil {
		return err
	}
	if err := b.each(ctx, b.reread); err != nil {
		return err
	}
	if err := b.readComplaints(ctx); err != nil {
		return err
	}
	if err := b.readLogs(); err != nil {
		return err
	}
	return b.each(ctx, b.silence)
}

// silence deletes the workloads that would keep their controller busy: those that fail, and those with a
// role of no pods, for which one operator makes and deletes a pod without end.
func (b batch) silence(ctx context.Context, t *trial) error {
	if t.refusal != nil || t.complete() && !slices.ContainsFunc(t.want.Roles, isIdle) {
		return nil //nolint:nilerr // A refusal is a result, and leaves nothing to delete.
	}
	return client.IgnoreNotFound(b.request("DELETE", t.Manifest.Kind, t.name()).Do(ctx).Error())
}

func (b batch) each(ctx context.Context, do func(context.Context, *trial) error) error {
	const concurrency = 8
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, t := range b.trials {
		group.Go(func() error { return do(ctx, t) })
	}
	return group.Wait()
}

func (b batch) request(verb string, kind *workload.Kind, below ...string) *rest.Request {
	path := append([]string{"apis", kind.Group, kind.Version, "namespaces", b.namespace, kind.Resource}, below...)
	return c.Clientset.CoreV1().RESTClient().Verb(verb).AbsPath(path...).SetHeader("Accept", "application/json").SetHeader("Content-Type", "application/json")
}

func (b batch) create(ctx context.Context, t *trial) error {
	err := retry.OnError(retry.DefaultBackoff, isOverload, func() (err error) {
		result := b.request("POST", t.Manifest.Kind).Body(t.Manifest.JSON()).Do(ctx)
		t.created, _ = result.Raw()
		return result.Error()
	})
	if isOverload(err) {
		return err
	}
	if t.refusal = err; err != nil {
		return nil //nolint:nilerr // A refusal is a result.
	}
	if t.Manifest.Kind.Kind != "CronJob" {
		return nil
	}
	return c.RunNow(ctx, b.namespace, t.name())
}

// isOverload tells an answer that says nothing about the workload.
func isOverload(err error) bool {
	return err != nil && (!errors.As(err, new(*apierrors.StatusError)) || apierrors.IsTooManyRequests(err) ||
		apierrors.IsTimeout(err) || strings.Contains(err.Error(), "failed calling webhook"))
}

func (b batch) reread(ctx context.Context, t *trial) error {
	if t.refusal != nil {
		return nil //nolint:nilerr // A refusal is a result, and leaves nothing to read.
	}
	data, err := b.request("GET", t.Manifest.Kind, t.name()).DoRaw(ctx)
	if apierrors.IsNotFound(err) {
		// It has ended, and its time to live is over. No pod of it succeeds, so if it has any, it has failed.
		t.failed = t.want.Pods() > 0
		return nil
	} else if err != nil {
		return err
	}
	t.failed = gjson.GetBytes(data, `status.conditions.#(type=="Failed").status`).String() == "True"
	return nil
}

// watch records pods and Services until the controllers have no more to make. The workloads that Muster
// admits show that the controllers have worked through their queues.
func (b batch) watch(ctx context.Context) error {
	lastChange := time.Now()
	return wait.PollUntilContextCancel(ctx, 2*time.Second, false, func(ctx context.Context) (bool, error) {
		before := b.seen()
		err := errors.Join(
			b.enqueue(ctx),
			b.list(ctx, "v1", "PodList", func(t *trial, pod *metav1.PartialObjectMetadata) error { return b.sawPod(ctx, t, pod) }),
			b.list(ctx, "v1", "ServiceList", func(t *trial, service *metav1.PartialObjectMetadata) error {
				t.services.Insert(service.Name)
				return nil
			}),
			b.list(ctx, "batch/v1", "JobList", func(t *trial, job *metav1.PartialObjectMetadata) error { t.jobs.Insert(job.Name); return nil }),
		)
		if err != nil {
			return false, err
		}
		if b.seen() > before {
			lastChange = time.Now()
		}
		for _, t := range b.trials {
			if len(t.faults) == 0 && t.refusal == nil && !t.complete() && !t.shortAsWarned() {
				return time.Since(lastChange) > patience, nil
			}
		}
		return time.Since(lastChange) > quiet, nil
	})
}

func (b batch) seen() (objects int) {
	for _, t := range b.trials {
		objects += t.pods.Len() + t.jobs.Len() + t.services.Len()
	}
	return objects
}

func (b batch) list(ctx context.Context, apiVersion, kind string, saw func(*trial, *metav1.PartialObjectMetadata) error) error {
	list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}}
	err := c.Client.List(ctx, list, client.InNamespace(b.namespace))
	for i := 0; err == nil && i < len(list.Items); i++ {
		if t := b.trials[generator.IDIn(list.Items[i].Name)]; !t.stray(list.Items[i].Name) {
			err = saw(t, &list.Items[i])
		}
	}
	return err
}

func (b batch) sawPod(ctx context.Context, t *trial, pod *metav1.PartialObjectMetadata) error {
	if t.pods.Has(pod.Name) {
		return nil
	}
	t.pods.Insert(pod.Name)
	const longestLabel, longestHash = 63, 10
	if label := pod.Labels[appsv1.ControllerRevisionHashLabelKey]; strings.LastIndexByte(label, '-')+1+longestHash > longestLabel {
		t.luckyHash = true
	}
	if !t.Staged {
		return nil
	}
	return client.IgnoreNotFound(b.start(ctx, pod))
}

// start stands in for the scheduler and the kubelet, which most trials can do without.
func (b batch) start(ctx context.Context, pod *metav1.PartialObjectMetadata) error {
	pods := c.Clientset.CoreV1().Pods(b.namespace)
	binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: nodeName}}
	if err := pods.Bind(ctx, binding, metav1.CreateOptions{}); err != nil && !apierrors.IsConflict(err) {
		return err
	}
	status := `{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`
	if pod.Annotations[generator.SucceedsAnnotation] != "" {
		status = `{"status":{"phase":"Succeeded"}}`
	}
	_, err := pods.Patch(ctx, pod.Name, types.StrategicMergePatchType, []byte(status), metav1.PatchOptions{}, "status")
	return err
}

func (b batch) readComplaints(ctx context.Context) error {
	var events corev1.EventList
	if err := c.Client.List(ctx, &events, client.InNamespace(b.namespace), client.MatchingFields{"type": corev1.EventTypeWarning}); err != nil {
		return err
	}
	for _, event := range events.Items {
		// One kind of Event is about a setting that is overridden, and stops nothing.
		if t := b.trials[generator.IDIn(event.InvolvedObject.Name)]; t != nil && !strings.Contains(event.Reason, "RestartPolicy") {
			t.complaint = event.Reason + ": " + event.Message
		}
	}
	return nil
}

// readLogs finds the complaints for which no Event arrived.
func (b batch) readLogs() error {
	logs, _ := filepath.Glob(filepath.Join(c.LogDir(), "*.log")) // The pattern is well formed.
	for _, log := range logs {
		text, err := os.ReadFile(log)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(text)) {
			if !strings.Contains(line, " is invalid: ") {
				continue
			}
			if t := b.trials[generator.IDIn(line)]; t != nil && t.complaint == "" {
				t.complaint = strings.Clone(line)
			}
		}
	}
	return nil
}
