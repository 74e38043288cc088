package workload

import (
	"cmp"
	"iter"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/internal/kube/names"
)

// Position is one pod's place in a workload.
type Position struct {
	Role *Role
	// Replica is the group's index.
	Replica int64
	// Index is the pod's index as its controller counts, or its ordinal where pods have no index.
	Index int64
}

// First returns the position of the role's first pod.
func (r *Role) First() Position {
	return Position{Role: r, Index: r.FirstIndex}
}

// Last returns the position with the highest indexes, which has the longest names.
func (r *Role) Last() Position {
	return Position{Role: r, Replica: max(r.Group.Count-1, 0), Index: r.FirstIndex + max(r.Indexes, r.Pods, 1) - 1}
}

// Positions yields each group's first pods, in rank order. There can be billions.
func (w *Workload) Positions() iter.Seq[Position] {
	return func(yield func(Position) bool) {
		for _, group := range w.Groups {
			for replica := int64(0); replica < group.Count && group.Size() > 0; replica++ {
				for _, role := range group.Roles {
					for i := range role.Pods {
						if !yield(Position{Role: role, Replica: replica, Index: role.FirstIndex + i}) {
							return
						}
					}
				}
			}
		}
	}
}

// Pod returns the pod that the kind's controller and its webhook would hand to Muster's pod webhook:
// the template with its name, owner, labels, host name, restart policy and added volumes. What the
// controller adds comes after what the user wrote, so indexes into lists stay the user's.
func (w *Workload) Pod(at Position) *corev1.Pod {
	template := at.Role.Template.DeepCopy()
	pod := &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   w.Meta.Namespace,
			Labels:      template.Labels,
			Annotations: template.Annotations,
		},
		Spec: template.Spec,
	}
	w.Kind.adapter.complete(w, at, pod)
	return pod
}

func (w *Workload) uid() types.UID {
	return cmp.Or(w.Meta.UID, names.PlaceholderUID)
}

func setController(pod *corev1.Pod, gvk schema.GroupVersionKind, name string, uid types.UID) {
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(&metav1.ObjectMeta{Name: name, UID: uid}, gvk)}
}

func merge(into *map[string]string, entries map[string]string) {
	if *into == nil {
		*into = make(map[string]string, len(entries))
	}
	maps.Copy(*into, entries)
}

// mountInFirstContainer adds a volume that a controller mounts in the first container.
func mountInFirstContainer(pod *corev1.Pod, name, mountPath string, source corev1.VolumeSource) {
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	if len(pod.Spec.Containers) > 0 {
		first := &pod.Spec.Containers[0]
		first.VolumeMounts = append(first.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: mountPath})
	}
}

func claimVolume(name, claim string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim},
	}}
}

func configMapSource(name string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}
