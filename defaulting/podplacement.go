package defaulting

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/tpu"
)

const requiredTerms = "requiredDuringSchedulingIgnoredDuringExecution"

var everyNamespace = &metav1.LabelSelector{}

// addPlacement puts the same terms on every pod of a group. No pod has to be bound first, so they work
// together with a gang.
func (a *podAdmission) addPlacement() {
	// Kueue and the kind's controller can add their annotations after the plan was made.
	if a.member.OwnPlacement || peers.AnnotatedForPlacement(a.pod.Annotations) {
		return
	}
	if key := a.plan.SameTopology; key != "" {
		a.attract(api.LabelGroup, a.group, key)
	}
	if key := a.plan.ExclusiveTopology; key != "" {
		a.setLabel(api.LabelExclusive, a.group)
		a.attract(api.LabelGroup, a.group, key)
		a.repel(api.LabelExclusive, a.group, key, everyNamespace)
	}
	if a.plan.TPU != nil && a.plan.TPU.Exclusive {
		// A slice can be less than its group: one subgroup, or the workers without their leader.
		slice := names.Unique(a.member.Group, a.group, a.member.Subgroup, a.plan.TPU.Slice)
		a.setLabel(api.LabelExclusive, a.group)
		a.setLabel(api.LabelSlice, slice)
		a.attract(api.LabelSlice, slice, tpu.NodePoolLabel)
		namespaces := everyNamespace
		if a.plan.TPU.Confined {
			namespaces = nil
		}
		a.repel(api.LabelSlice, slice, tpu.NodePoolLabel, namespaces)
	}
}

// attract keeps the pod in one domain with all pods that have the same value of a label.
func (a *podAdmission) attract(label, value, topologyKey string) {
	if peers.FollowsOthers(a.pod) {
		return
	}
	term := corev1.PodAffinityTerm{LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{label: value}}, TopologyKey: topologyKey}
	// A scheduler preempts only for a pod that fits nowhere, and the first of a group fits in any domain. With
	// this label on its victims, it fits only in theirs.
	if preempts := a.plan.Preempts; preempts != nil {
		with := api.LabelWithPrefix + names.Hash(label, value)
		a.setLabel(with, api.WithMember)
		term.LabelSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: with, Operator: metav1.LabelSelectorOpExists}}}
		if !preempts.Confined {
			term.NamespaceSelector = everyNamespace.DeepCopy()
		}
	}
	at := a.spec.child("affinity")
	affinity := ensure(&a.podEditor, at.child("podAffinity"), &ensure(&a.podEditor, at, &a.pod.Spec.Affinity).PodAffinity)
	a.addTerm(at.child("podAffinity"), &affinity.RequiredDuringSchedulingIgnoredDuringExecution, term)
	a.attracted = true
}

// holdForDomain gates a pod that could choose the domain for its group, since a binding cannot be taken back.
func (a *podAdmission) holdForDomain(joined bool) {
	spec := &a.pod.Spec
	if !a.plan.StartsAlone || !a.attracted || a.member.Chore || a.member.Indirect || spec.NodeName != "" || len(spec.SchedulingGates) > 0 {
		return
	}
	// Another's gang would wait for the pods that are held, and another scheduler may make one.
	foreign := gang.Claimed(&a.pod.ObjectMeta, spec) || cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName) != corev1.DefaultSchedulerName
	if joined && !gang.Held(a.plan, a.member) || !joined && !foreign {
		push(&a.podEditor, a.spec.child("schedulingGates"), &spec.SchedulingGates, corev1.PodSchedulingGate{Name: api.GateDomain}, "")
	}
}

// repel keeps the pod out of every domain in which a pod has another value of a label. Without a
// selector of namespaces, only the pod's own counts.
func (a *podAdmission) repel(label, value, topologyKey string, namespaces *metav1.LabelSelector) {
	at := a.spec.child("affinity")
	affinity := ensure(&a.podEditor, at.child("podAntiAffinity"), &ensure(&a.podEditor, at, &a.pod.Spec.Affinity).PodAntiAffinity)
	others := []metav1.LabelSelectorRequirement{
		{Key: label, Operator: metav1.LabelSelectorOpExists},
		{Key: label, Operator: metav1.LabelSelectorOpNotIn, Values: []string{value}},
	}
	// kube-scheduler evicts from one node at a time, so it cannot preempt past a term about a whole domain. A term
	// cannot change, but a label can: with this one, the reconciler lets one urgent group into one domain.
	if a.plan.Version > 1 {
		others = append(others, metav1.LabelSelectorRequirement{Key: api.LabelBesidePrefix + names.Hash(a.group), Operator: metav1.LabelSelectorOpDoesNotExist})
	}
	a.addTerm(at.child("podAntiAffinity"), &affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.PodAffinityTerm{
		LabelSelector:     &metav1.LabelSelector{MatchExpressions: others},
		NamespaceSelector: namespaces.DeepCopy(),
		TopologyKey:       topologyKey,
	})
}

func (a *podAdmission) addTerm(at place, terms *[]corev1.PodAffinityTerm, term corev1.PodAffinityTerm) {
	if !slices.ContainsFunc(*terms, func(t corev1.PodAffinityTerm) bool { return reflect.DeepEqual(t, term) }) {
		push(&a.podEditor, at.child(requiredTerms), terms, term, "")
	}
}
