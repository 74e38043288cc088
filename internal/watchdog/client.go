package watchdog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

// Options configure the watchdog.
type Options struct {
	Catalog  admission.Catalog
	Policies Policies
	// Namespaces limits it to those namespaces. Empty means all.
	Namespaces []string
}

// Setup adds a watchdog to a leader's manager.
func Setup(mgr manager.Manager, options Options) (d *Watchdog, err error) {
	c := &client{namespaces: options.Namespaces}
	if c.reader, err = cluster.NewReader(mgr.GetConfig(), mgr.GetRESTMapper(), options.Catalog); err != nil {
		return nil, err
	}
	if c.events, err = corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient()); err != nil {
		return nil, err
	}
	if c.objects, err = dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient()); err != nil {
		return nil, err
	}
	d = newWatchdog(c, options.Policies, clock.RealClock{}, mgr.GetLogger().WithName("watchdog"))
	return d, mgr.Add(d)
}

// client writes Events itself. A recorder may drop one, and folds those with the same reason whatever they say.
type client struct {
	namespaces []string
	reader     *cluster.Reader
	events     corev1client.EventsGetter
	objects    dynamic.Interface
}

func (c *client) survey(match func(*workload.Workload) policy.Selection) func(context.Context, Ref) (*diagnosis.Snapshot, error) {
	survey := c.reader.ServerSurvey(match)
	return func(ctx context.Context, ref Ref) (*diagnosis.Snapshot, error) {
		w, err := c.reader.Workload(ctx, ref.Kind, ref.Namespace, ref.Name)
		if err != nil {
			return nil, err
		}
		return survey.Snapshot(ctx, w)
	}
}

func (c *client) unmanaged(ctx context.Context, namespace string) ([]*workload.Workload, error) {
	if len(c.namespaces) > 0 && !slices.Contains(c.namespaces, namespace) {
		return nil, nil
	}
	fleet, err := c.reader.Survey(namespace).Fleet(ctx, "!"+api.LabelManaged)
	if err == nil && len(fleet.Gaps) > 0 && len(fleet.Workloads) == 0 {
		err = errors.New(fleet.Gaps[0].Error)
	}
	return fleet.Workloads, err
}

func (c *client) recall(ctx context.Context) (map[subject]*notice, error) {
	namespaces := c.namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	last := map[subject]*notice{}
	for _, namespace := range namespaces {
		pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return c.events.Events(namespace).List(ctx, options)
		})
		if err := pages.EachListItem(ctx, metav1.ListOptions{FieldSelector: "reportingComponent=" + diagnosis.EventSource}, func(object runtime.Object) error {
			event := object.(*corev1.Event)
			// Names end in the time in nanoseconds, and a list is in the order of names.
			if diagnosis.IsVerdict(event) {
				last[subject{event.Namespace, event.InvolvedObject.UID}] = &notice{
					name: event.Name, reason: event.Reason, cause: event.Annotations[api.AnnotationCause], message: event.Message,
					first: event.FirstTimestamp.Time, last: event.LastTimestamp.Time, count: event.Count,
				}
			}
			return nil
		}); err != nil {
			return nil, fmt.Errorf("list Events: %w", err)
		}
	}
	maps.DeleteFunc(last, func(_ subject, n *notice) bool { return n.reason != diagnosis.EventStuck })
	return last, nil
}

// announce renews an Event that has a name, and otherwise creates one.
func (c *client) announce(ctx context.Context, about subject, ref Ref, n *notice) error {
	events := c.events.Events(ref.Namespace)
	if n.name != "" {
		_, err := events.Patch(ctx, n.name, types.MergePatchType, jsondoc.Marshal(struct {
			Count int32       `json:"count"`
			Last  metav1.Time `json:"lastTimestamp"`
		}{n.count, metav1.NewTime(n.last)}), metav1.PatchOptions{})
		if !apierrors.IsNotFound(err) {
			return err
		}
	}
	const longestPrefix = 200
	event := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Name:        fmt.Sprintf("%s.%x", strings.TrimRight(ref.Name[:min(len(ref.Name), longestPrefix)], ".-"), n.last.UnixNano()),
			Annotations: map[string]string{api.AnnotationCause: n.cause},
		},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: ref.Kind.GroupVersion().String(), Kind: ref.Kind.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: about.uid,
		},
		Type: corev1.EventTypeWarning, Reason: n.reason, Message: n.message,
		Source: corev1.EventSource{Component: diagnosis.EventSource}, ReportingController: diagnosis.EventSource,
		FirstTimestamp: metav1.NewTime(n.first), LastTimestamp: metav1.NewTime(n.last), Count: n.count,
	}
	if n.reason == diagnosis.EventUnstuck {
		event.Type = corev1.EventTypeNormal
	}
	if _, err := events.Create(ctx, event, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("write the Event %s: %w", n.reason, err)
	}
	n.name = event.Name
	return nil
}

// suspend fails with a conflict if the workload is not as it was diagnosed.
func (c *client) suspend(ctx context.Context, w *workload.Workload, record string) error {
	patch := jsondoc.New([]byte("{}"))
	patch.Set([]string{"metadata", "resourceVersion"}, jsondoc.Marshal(w.Meta.ResourceVersion))
	patch.Set([]string{"metadata", "annotations", api.AnnotationSuspended}, jsondoc.Marshal(record))
	patch.Set(w.SuspendPath().Steps(), json.RawMessage("true"))
	_, err := c.objects.Resource(w.Kind.GroupVersionResource()).Namespace(w.Meta.Namespace).
		Patch(ctx, w.Meta.Name, types.MergePatchType, patch.Bytes(), metav1.PatchOptions{FieldManager: diagnosis.EventSource})
	return err
}
