package workload

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NoIndex is the index of a pod that has none.
const NoIndex = -1

// Member says where a pod belongs, as far as the pod itself shows. Anyone can forge a pod, so nothing
// here is proof of ownership.
type Member struct {
	// Workload is the workload's name.
	Workload string
	// Role is the role's name in lower case.
	Role string
	// Group is a readable name for the pod's group.
	Group string
	// GangScope is a readable name for the workload, run or group in which the pod's gang lies.
	GangScope string
	// Attempt tells this incarnation of the gang scope from others of the same name, as far as pods show it.
	Attempt string
	// Replica is the group's index among those of the same roles.
	Replica int64
	// Index is the pod's index as its controller counts, or NoIndex.
	Index int64
	// Size is the number of pods in the group, where the pod shows it, and otherwise zero.
	Size int64
	// Subgroup names the part of the group that the pod is in, if groups are divided.
	Subgroup string
	// LeaderFirst says that the pod shows that its group starts with the leader alone.
	LeaderFirst bool
	// OwnPlacement says that the pod shows that its controller places the group.
	OwnPlacement bool
}

// Locate reads from a pod where it belongs. It reports false for a pod that this kind's controller did not shape.
func (k *Kind) Locate(pod *corev1.Pod) (Member, bool) {
	return k.adapter.locate(pod)
}

// Hostname returns the host name of a pod in the same workload or run as m.
func (k *Kind) Hostname(m Member, role string, replica, index int64) string {
	return k.adapter.hostname(m, strings.ToLower(role), replica, index)
}

// RoleOf returns the role whose template the member was made from, or nil.
func (w *Workload) RoleOf(m Member) *Role {
	if role := w.Role(m.Role); role != nil || len(w.Roles) != 1 {
		return role
	}
	return w.Roles[0] // A leader may share the workers' template.
}

// parseIndex reads an index from a label or a name. Anything else gives NoIndex.
func parseIndex(text string) int64 {
	index, err := strconv.ParseInt(text, 10, 32)
	if err != nil || index < 0 {
		return NoIndex
	}
	return index
}

// ordinal returns the number that ends a name such as train-worker-3, or NoIndex.
func ordinal(name string) int64 {
	return parseIndex(name[strings.LastIndexByte(name, '-')+1:])
}

func itoa(n int64) string {
	return strconv.FormatInt(n, 10)
}

func controllerUID(pod *corev1.Pod) string {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return string(owner.UID)
	}
	return ""
}
