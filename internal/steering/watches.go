package steering

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// pod is what the steerer keeps of anyone's pod.
type pod struct {
	metav1.ObjectMeta
	tenant *fit.Tenant
	// The rest is set only for a pod of Muster's that the scheduler may place.
	applicant *fit.Applicant
	scheduler string
	// nominated is the node in its status, and noted the one that Muster last put there.
	nominated, noted string
	// held says that it waits for the steerer.
	held bool
}

func newPod(source *corev1.Pod) *pod {
	p := &pod{ObjectMeta: metav1.ObjectMeta{Namespace: source.Namespace, Name: source.Name, ResourceVersion: source.ResourceVersion}}
	p.held = len(source.Spec.SchedulingGates) == 1 && source.Spec.SchedulingGates[0] == domainGate
	switch {
	case source.Spec.NodeName != "":
		p.tenant = fit.NewTenant(source)
	case source.Labels[api.LabelManaged] == "true" && (p.held || len(source.Spec.SchedulingGates) == 0) && source.DeletionTimestamp == nil:
		p.applicant = fit.NewApplicant(source)
		p.tenant, p.scheduler = p.applicant.Tenant, source.Spec.SchedulerName
		p.nominated, p.noted = source.Status.NominatedNodeName, source.Annotations[api.AnnotationNominatedNode]
	}
	return p
}

// steered says that the pod has a nomination of Muster's.
func (p *pod) steered() bool {
	return p.nominated != "" && p.nominated == p.noted
}

// same says whether a round would make no difference between two versions of a pod.
func (p *pod) same(other *pod) bool {
	return p.nominated == other.nominated && reflect.DeepEqual(p.tenant, other.tenant)
}

type node struct {
	metav1.ObjectMeta
	trimmed *nodes.Node
}

func newNode(source *corev1.Node) *node {
	return &node{ObjectMeta: metav1.ObjectMeta{Name: source.Name, ResourceVersion: source.ResourceVersion}, trimmed: nodes.TrimAsIs(source)}
}

// watches follows the nodes, and all pods that take room or may.
type watches struct {
	nodes cache.SharedIndexInformer
	pods  []cache.SharedIndexInformer
	stop  context.CancelFunc

	changed, nodesChanged atomic.Bool
	summary               *nodes.Summary
}

func startWatches(ctx context.Context, client kubernetes.Interface, namespaces []string) *watches {
	w := &watches{nodes: coreinformers.NewNodeInformer(client, 0, nil)}
	ctx, w.stop = context.WithCancel(ctx)
	w.nodesChanged.Store(true)
	follow(ctx, w.nodes, newNode, func(a, b *node) bool { return reflect.DeepEqual(a.trimmed, b.trimmed) }, func() {
		w.nodesChanged.Store(true)
		w.changed.Store(true)
	})
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		pods := coreinformers.NewFilteredPodInformer(client, namespace, 0, nil, func(options *metav1.ListOptions) { options.FieldSelector = podspec.Unfinished })
		follow(ctx, pods, newPod, (*pod).same, func() { w.changed.Store(true) })
		w.pods = append(w.pods, pods)
	}
	return w
}

// follow runs an informer that caches only a digest of each object.
func follow[Source, Digest any](ctx context.Context, informer cache.SharedIndexInformer, digest func(Source) Digest, same func(a, b Digest) bool, changed func()) {
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(any) { changed() }, DeleteFunc: func(any) { changed() },
		UpdateFunc: func(before, after any) {
			if !same(before.(Digest), after.(Digest)) {
				changed()
			}
		},
	})
	utilruntime.Must(errors.Join(err, informer.SetTransform(func(item any) (any, error) { // These fail only on an informer that has started.
		if source, whole := item.(Source); whole {
			return digest(source), nil
		}
		return item, nil
	})))
	go informer.RunWithContext(ctx)
}

func (w *watches) synced() bool {
	return w.nodes.HasSynced() && !slices.ContainsFunc(w.pods, func(i cache.SharedIndexInformer) bool { return !i.HasSynced() })
}

// read returns the cluster as it is, or nil if it has no nodes, and the pods that wait.
func (w *watches) read(fromDrivers []corev1.ResourceName) (*fit.Occupancy, map[types.UID]*pod) {
	if w.nodesChanged.Swap(false) {
		var trimmed []*nodes.Node
		for _, item := range w.nodes.GetStore().List() {
			trimmed = append(trimmed, item.(*node).trimmed)
		}
		w.summary = nodes.Summarize(trimmed)
	}
	var tenants []*fit.Tenant
	waiting := map[types.UID]*pod{}
	for _, informer := range w.pods {
		for _, item := range informer.GetStore().List() {
			if p := item.(*pod); p.applicant != nil {
				waiting[p.tenant.UID] = p
			} else if p.tenant != nil {
				tenants = append(tenants, p.tenant)
			}
		}
	}
	if w.summary == nil {
		return nil, waiting
	}
	return fit.NewOccupancy(w.summary, tenants, fromDrivers), waiting
}

func (w *watches) labelsOf(names []string) gang.NodeLabels {
	all := make(gang.NodeLabels, len(names))
	for _, name := range names {
		if item, found, _ := w.nodes.GetStore().GetByKey(name); found { // A store in memory does not fail.
			all[name] = item.(*node).trimmed.Labels()
		}
	}
	return all
}
