package fit

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Tenant is the part of a pod that decides which others can run beside it.
type Tenant struct {
	Namespace, Name string
	UID             types.UID
	// Node is empty while the pod waits.
	Node     string
	Priority int32
	// Leaves is when the pod's grace period ends, if it is being deleted.
	Leaves time.Time
	// Labels and terms are kept only for Muster's pods, and for others that have an affinity.
	Labels labels.Set
	// bonds keep the pod in one domain with its peers.
	bonds, repels []term
	size          nodes.Amounts
}

// NewTenant trims a pod.
func NewTenant(pod *corev1.Pod) *Tenant {
	t := &Tenant{
		Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, Node: pod.Spec.NodeName, Priority: ptr.Deref(pod.Spec.Priority, 0),
		Leaves: ptr.Deref(pod.DeletionTimestamp, metav1.Time{}).Time, size: nodes.AmountsOf(podspec.Requests(&pod.Spec)),
	}
	t.size[corev1.ResourcePods] = 1
	if pod.Labels[api.LabelManaged] == "true" || len(podspec.RequiredAffinity(&pod.Spec)) > 0 {
		t.Labels = pod.Labels
		t.bonds = slices.DeleteFunc(newTerms(pod.Namespace, podspec.RequiredAffinity(&pod.Spec)), func(bond term) bool { return !bond.selects(t) })
		if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
			t.repels = newTerms(pod.Namespace, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
		}
	}
	return t
}

// Applicant is a pod that waits for a node.
type Applicant struct {
	*Tenant
	// MayPreempt says that the pod's policy lets it evict others.
	MayPreempt bool
	// pod has only what decides which nodes are open to it.
	pod      *corev1.Pod
	requests corev1.ResourceList
}

// NewApplicant trims a pod.
func NewApplicant(pod *corev1.Pod) *Applicant {
	spec := &pod.Spec
	a := &Applicant{
		Tenant: NewTenant(pod), MayPreempt: ptr.Deref(spec.PreemptionPolicy, "") != corev1.PreemptNever, requests: podspec.Requests(spec),
		pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels}, Spec: corev1.PodSpec{
			NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations, HostNetwork: spec.HostNetwork,
		}},
	}
	for i := range spec.Containers {
		if ports := spec.Containers[i].Ports; len(ports) > 0 {
			a.pod.Spec.Containers = append(a.pod.Spec.Containers, corev1.Container{Ports: ports})
		}
	}
	return a
}

// SharedKey returns the label in which all of the pods must agree, if that is all that keeps them together.
func SharedKey(pods []*Applicant) (key string, shared bool) {
	if len(pods) == 0 || len(pods[0].bonds) == 0 {
		return "", false
	}
	first := pods[0].bonds[0]
	return first.key, !slices.ContainsFunc(pods, func(a *Applicant) bool {
		return len(a.bonds) == 0 || slices.ContainsFunc(a.bonds, func(t term) bool { return t.id != first.id })
	})
}

// term is a required affinity or anti-affinity for pods.
type term struct {
	key      string
	selector labels.Selector
	// namespaces is nil for all.
	namespaces []string
	// waiver is the label that takes a pod out of the term, if there is one. The selector leaves it aside.
	waiver string
	// marker is the label that is enough to put a pod into the term, if there is one.
	marker string
	// id is equal for equal terms.
	id string
}

// newTerms leaves out what it would take the labels of namespaces to follow.
func newTerms(namespace string, written []corev1.PodAffinityTerm) (terms []term) {
	for _, w := range written {
		t := term{key: w.TopologyKey, namespaces: w.Namespaces}
		switch scope := w.NamespaceSelector; {
		case w.LabelSelector == nil, scope != nil && len(scope.MatchLabels)+len(scope.MatchExpressions) > 0:
			continue
		case scope != nil:
			t.namespaces = nil
		case len(w.Namespaces) == 0:
			t.namespaces = []string{namespace}
		}
		selector := *w.LabelSelector
		if i := slices.IndexFunc(selector.MatchExpressions, isWaiver); i >= 0 {
			t.waiver = selector.MatchExpressions[i].Key
			selector.MatchExpressions = slices.Delete(slices.Clone(selector.MatchExpressions), i, i+1)
		}
		if len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) == 1 && isMarker(selector.MatchExpressions[0]) {
			t.marker = selector.MatchExpressions[0].Key
		}
		var err error
		if t.selector, err = metav1.LabelSelectorAsSelector(&selector); err == nil {
			t.id = t.key + " " + t.selector.String()
			terms = append(terms, t)
		}
	}
	return terms
}

func isWaiver(r metav1.LabelSelectorRequirement) bool {
	return r.Operator == metav1.LabelSelectorOpDoesNotExist && strings.HasPrefix(r.Key, api.LabelBesidePrefix)
}

func (t term) selects(pod *Tenant) bool {
	return pod.Labels != nil && t.reaches(pod) && t.selector.Matches(pod.Labels)
}

func (t term) reaches(pod *Tenant) bool {
	return t.namespaces == nil || slices.Contains(t.namespaces, pod.Namespace)
}
