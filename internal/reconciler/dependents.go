package reconciler

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// dependent is one resource of which the reconciler makes objects.
type dependent struct {
	informerSpec
	kind string
	// read fills in those fields of a stored object's spec that the reconciler sets.
	read func(*unstructured.Unstructured, *object) error
	// traits are set for PodGroups.
	traits gang.Traits
}

var (
	services = newDependent("Service", corev1.SchemeGroupVersion.WithResource("services"), readService)
	budgets  = newDependent("PodDisruptionBudget", policyv1.SchemeGroupVersion.WithResource("poddisruptionbudgets"), readBudget)
	// podGroups has an entry for each version of a back end.
	podGroups  = podGroupDependents()
	dependents = slices.AppendSeq([]*dependent{services, budgets}, maps.Values(podGroups))
)

func newDependent(kind string, resource schema.GroupVersionResource, read func(*unstructured.Unstructured, *object) error) *dependent {
	d := &dependent{kind: kind, read: read}
	d.informerSpec = informerSpec{resource, managedSelector, func(kinds *workload.Registry, source runtime.Object, _ time.Time) cached {
		return d.newObject(kinds, source.(*unstructured.Unstructured))
	}}
	return d
}

func podGroupDependents() map[gang.Backend]*dependent {
	byBackend := map[gang.Backend]*dependent{}
	for _, named := range gang.Backends() {
		for _, backend := range gang.Versions(named) {
			d := newDependent("PodGroup", backend.PodGroupResource(), func(source *unstructured.Unstructured, o *object) (err error) {
				o.gang, err = backend.ReadPodGroup(source)
				o.spec = backend.EncodeSpec(o.gang)
				o.queued, o.confined = backend.ReadStatus(source).Queued, source.GetAnnotations()[api.AnnotationConfinedTo] != ""
				return err
			})
			d.traits, byBackend[backend] = backend.Traits(), d
		}
	}
	return byBackend
}

// objectID names one object in a workload's namespace.
type objectID struct {
	dependent *dependent
	name      string
}

func (id objectID) String() string {
	return id.dependent.kind + " " + id.name
}

// object is what the reconciler keeps of something that it has made.
type object struct {
	entry
	spec json.RawMessage
	// gang is set for a PodGroup. queued and confined are as in steering.Gang.
	gang             gang.Spec
	queued, confined bool
	// finalizers is set while the object is being deleted.
	finalizers []string
}

func (d *dependent) newObject(kinds *workload.Registry, source *unstructured.Unstructured) *object {
	o := &object{entry: newEntry(source)}
	o.key = parseKey(kinds, o.Namespace, source.GetAnnotations()[api.AnnotationMadeFor])
	if owners := source.GetOwnerReferences(); d.traits.ControlBarsResize && len(owners) > 0 {
		o.controller = owners[0]
	}
	if o.terminating() {
		o.finalizers = source.GetFinalizers()
	}
	if err := d.read(source, o); err != nil {
		o.spec = json.RawMessage("{}") // Every field is then written again.
	}
	return o
}

func (id objectID) build(o *owner, want desired) *unstructured.Unstructured {
	spec := want.spec
	if want.extras.Spec != nil {
		spec, _ = jsonpatch.MergePatch(want.extras.Spec, spec) // Both are objects that we encoded.
	}
	reference := o.reference()
	if id.dependent.traits.ControlBarsResize {
		reference.Controller = nil
	}
	built := &unstructured.Unstructured{}
	utilruntime.Must(built.UnmarshalJSON(jsondoc.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     json.RawMessage   `json:"spec"`
	}{
		TypeMeta: metav1.TypeMeta{APIVersion: id.dependent.resource.GroupVersion().String(), Kind: id.dependent.kind},
		Metadata: metav1.ObjectMeta{
			Namespace: o.Namespace, Name: id.name, Labels: labels.Merge(want.extras.Labels, o.labels()),
			Annotations:     labels.Merge(want.extras.Annotations, labels.Set{api.AnnotationMadeFor: o.key.reference()}),
			OwnerReferences: []metav1.OwnerReference{reference},
		},
		Spec: spec,
	})))
	return built
}

// labels returns those that the workload's objects share with its pods.
func (o *owner) labels() map[string]string {
	r := o.roles[0]
	return map[string]string{api.LabelManaged: "true", api.LabelKind: names.LabelValue(r.plan.Kind), api.LabelWorkload: names.LabelValue(r.first.Workload)}
}

// serviceSpec publishes pods that are not Ready, since they become so only after they have met.
func serviceSpec(group string) json.RawMessage {
	return jsondoc.Marshal(corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true, Selector: map[string]string{api.LabelGroup: group},
	})
}

func readService(source *unstructured.Unstructured, o *object) error {
	var service corev1.Service
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(source.Object, &service)
	spec := &service.Spec
	o.spec = jsondoc.Marshal(corev1.ServiceSpec{ClusterIP: spec.ClusterIP, PublishNotReadyAddresses: spec.PublishNotReadyAddresses, Selector: spec.Selector})
	return err
}

// budgetSpec gives a count. For maxUnavailable or a percentage, the disruption controller needs a scale
// subresource on the pods' owner, which most kinds lack.
func budgetSpec(gangName string, pods int64) json.RawMessage {
	return jsondoc.Marshal(policyv1.PodDisruptionBudgetSpec{
		MinAvailable: new(intstr.FromInt32(int32(min(pods, math.MaxInt32)))),
		Selector:     &metav1.LabelSelector{MatchLabels: map[string]string{api.LabelPodGroup: gangName}},
	})
}

func readBudget(source *unstructured.Unstructured, o *object) error {
	var budget policyv1.PodDisruptionBudget
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(source.Object, &budget)
	budget.Spec.UnhealthyPodEvictionPolicy = nil // That is for the cluster to choose.
	o.spec = jsondoc.Marshal(budget.Spec)
	return err
}
