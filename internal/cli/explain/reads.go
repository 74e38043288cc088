package explain

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/workload"
)

// routineEvents leaves out what every healthy pod gives rise to.
const routineEvents = "reason!=SuccessfulCreate,reason!=SuccessfulDelete,reason!=Scheduled,reason!=Pulled,reason!=Created,reason!=Started,reason!=Killing"

func (g *gathering) listEvents(ctx context.Context) ([]corev1.Event, error) {
	list, err := g.typed.CoreV1().Events(g.namespace).List(ctx, metav1.ListOptions{FieldSelector: routineEvents})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (g *gathering) listPods(ctx context.Context) ([]corev1.Pod, error) {
	selector, possible := childSelector(g.snapshot.Subject())
	if !possible {
		return nil, nil
	}
	list, err := g.typed.CoreV1().Pods(g.namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// childSelector reports false for a name too long for a label, which no child can then carry.
func childSelector(w *workload.Workload) (labels.Selector, bool) {
	if !w.Kind.MakesJobs() && len(w.Roles) == 1 && w.Roles[0].Job != nil {
		selector, err := metav1.LabelSelectorAsSelector(w.Roles[0].Job.Selector) // A manual one replaces the name label.
		return selector, err == nil
	}
	selector, err := labels.ValidatedSelectorFromSet(labels.Set{w.Kind.NameLabel: w.Meta.Name})
	return selector, err == nil
}

// listJobs takes all of the namespace's, since not every controller labels its Jobs.
func (g *gathering) listJobs(ctx context.Context) ([]batchv1.Job, error) {
	list, err := g.typed.BatchV1().Jobs(g.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (g *gathering) listStatefulSets(ctx context.Context) ([]metav1.PartialObjectMetadata, error) {
	selector, possible := childSelector(g.snapshot.Subject())
	if !possible {
		return nil, nil
	}
	sets := g.metadata.Resource(appsv1.SchemeGroupVersion.WithResource("statefulsets")).Namespace(g.namespace)
	list, err := sets.List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// nodeCache spares a large cluster a list of all its nodes at each redraw.
type nodeCache struct {
	items   []corev1.Node
	expires time.Time
}

func (g *gathering) listNodes(ctx context.Context) ([]corev1.Node, error) {
	const lifetime = 15 * time.Second
	if g.snapshot.Now.After(g.nodes.expires) {
		list, err := g.typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{ResourceVersion: "0"})
		if err != nil {
			return nil, err
		}
		g.nodes = nodeCache{items: list.Items, expires: g.snapshot.Now.Add(lifetime)}
	}
	return g.nodes.items, nil
}

func (g *gathering) listDeviceResources(ctx context.Context) (names []corev1.ResourceName, err error) {
	list, err := g.typed.ResourceV1().DeviceClasses().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, client.IgnoreNotFound(err) // A cluster before 1.34 has none.
	}
	for _, class := range list.Items {
		if name := class.Spec.ExtendedResourceName; name != nil {
			names = append(names, corev1.ResourceName(*name))
		}
	}
	return names, nil
}

func (g *gathering) listClaims(ctx context.Context) ([]corev1.PersistentVolumeClaim, error) {
	list, err := g.typed.CoreV1().PersistentVolumeClaims(g.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (g *gathering) listQuotas(ctx context.Context) ([]corev1.ResourceQuota, error) {
	list, err := g.typed.CoreV1().ResourceQuotas(g.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// lookUp asks for metadata only, and keeps nothing but whether the object exists.
func (g *gathering) lookUp(ctx context.Context, reference diagnosis.Reference) {
	objects := g.metadata.Resource(corev1.SchemeGroupVersion.WithResource(reference.Resource)).Namespace(g.namespace)
	switch _, err := objects.Get(ctx, reference.Name, metav1.GetOptions{}); {
	case apierrors.IsNotFound(err):
		g.mu.Lock()
		defer g.mu.Unlock()
		g.snapshot.Missing = append(g.snapshot.Missing, reference)
	case err != nil:
		g.addGap(reference.Resource, err)
	}
}
