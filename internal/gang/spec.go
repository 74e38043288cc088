package gang

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Spec is one gang, in terms that all schedulers share.
type Spec struct {
	// Min is how many pods must be placed before any is.
	Min int32
	// Roles divides Min. It has an entry, which may be zero, for each role whose pods join.
	Roles          map[string]int32
	Resources      corev1.ResourceList
	Queue          string
	PriorityClass  string
	TimeoutSeconds int32
	// Parts are in the order of their roles' names.
	Parts []Part
}

// Part keeps each group of a role within a topology of its own.
type Part struct {
	Role string
	// Pods is how many of one group must be placed at once.
	Pods int32
	// Topology is in the scheduler's own terms.
	Topology json.RawMessage
}

// PodSet is some pods of one role in a gang.
type PodSet struct {
	Role string
	// Pods is how many of them the gang can count on.
	Pods int64
	// Leads says that each of them is rank 0 of its group.
	Leads bool
	// Requests is what the scheduler charges for one pod.
	Requests      corev1.ResourceList
	PriorityClass string
	Priority      int32
}

// Size returns the gang that the pod sets make up. A limit above zero caps its minimum: the first leader
// counts first, then the pods of the highest priority, and among equals those that come first.
func Size(podSets []PodSet, limit int64) Spec {
	spec := Spec{Roles: map[string]int32{}, Resources: corev1.ResourceList{}}
	room := min(cmp.Or(max(limit, 0), math.MaxInt32), math.MaxInt32)
	take := func(podSet *PodSet, pods int64) {
		pods = max(min(pods, room), 0)
		room, podSet.Pods = room-pods, podSet.Pods-pods
		spec.add(podSet, int32(pods))
	}
	podSets = slices.Clone(podSets)
	if i := slices.IndexFunc(podSets, func(s PodSet) bool { return s.Leads && s.Pods > 0 }); i >= 0 {
		take(&podSets[i], 1)
	}
	slices.SortStableFunc(podSets, func(a, b PodSet) int { return cmp.Compare(b.Priority, a.Priority) })
	for i := range podSets {
		take(&podSets[i], podSets[i].Pods)
		spec.PriorityClass = cmp.Or(spec.PriorityClass, podSets[i].PriorityClass)
	}
	spec.Min = max(spec.Min, 1) // Most schedulers refuse zero.
	return spec
}

func (s *Spec) add(podSet *PodSet, pods int32) {
	s.Min += pods
	s.Roles[podSet.Role] += pods
	for name, request := range podSet.Requests {
		if pods == 0 || request.Sign() <= 0 {
			continue
		}
		sum := request.DeepCopy()
		sum.Mul(int64(pods)) // It reports only whether the result still fits the fast representation.
		sum.Add(s.Resources[name])
		s.Resources[name] = sum
	}
}

// settled returns the quantities in the form that they keep through encoding and decoding, so that a
// stored spec compares equal to the one it was made from.
func settled(resources corev1.ResourceList) corev1.ResourceList {
	result := make(corev1.ResourceList, len(resources))
	for name, quantity := range resources {
		if parsed, err := resource.ParseQuantity(quantity.String()); err == nil {
			quantity = parsed
		}
		result[name] = quantity
	}
	return result
}

// statusOf decodes a PodGroup's status into a scheduler's own type. One that cannot be read says nothing.
func statusOf[T any](podGroup *unstructured.Unstructured) T {
	var object struct {
		Status T `json:"status"`
	}
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(podGroup.Object, &object)
	return object.Status
}

// specOf decodes a PodGroup's spec into a scheduler's own type.
func specOf[T any](podGroup *unstructured.Unstructured) (T, error) {
	var object struct {
		Spec T `json:"spec"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(podGroup.Object, &object); err != nil {
		return object.Spec, fmt.Errorf("read PodGroup %s: %w", podGroup.GetName(), err)
	}
	return object.Spec, nil
}
