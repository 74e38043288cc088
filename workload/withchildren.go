package workload

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// WithChildren returns the workload with the pods that some of its children really have, in place of those that
// it asks of them. A child never counts for fewer: the controller would make it anew at its full size.
//
// The result is for counting only. Replicas can now differ, so all those of a group become one.
func (w *Workload) WithChildren(children ...*ChildObject) *Workload {
	counted := *w
	counted.Roles, counted.Groups, counted.Source = nil, nil, nil
	parts := w.place(children)
	copies := map[*Role]*Role{}
	for _, group := range w.Groups {
		replicas := group.Count + group.Surge
		for i, part := range parts {
			if part.place.Leads && part.place.Role.Group == group {
				replicas = max(replicas, part.Pods)
				parts[i].place.Pods = replicas
			}
		}
		merged := *group
		merged.Count, merged.Surge, merged.Roles = 1, 0, nil
		counted.Groups = append(counted.Groups, &merged)
		for _, role := range group.Roles {
			copies[role] = counted.addLike(role, &merged, role.Template, max(role.Most(), role.Pods*replicas))
		}
	}
	for _, part := range parts {
		role := copies[part.place.Role]
		switch {
		case len(counted.Roles) == 0:
		case role == nil:
			last := counted.Roles[len(counted.Roles)-1]
			counted.addLike(last, last.Group, part.Template, part.Pods)
		case w.HasRun(part.child):
			role.Template, role.Pods = withoutMounts(part.Template), max(part.Pods, role.Pods)
			counted.Run = Metadata{ObjectMeta: part.child.Meta, Path: metadataPath}
		default:
			role.Pods = max(role.Pods-part.place.Pods, 0)
			counted.addLike(role, role.Group, part.Template, max(part.Pods, part.place.Pods))
		}
	}
	return &counted
}

// GrowTo gives each group as many more pods as a child has beyond its place. It changes the model, and not the JSON.
func (w *Workload) GrowTo(child *ChildObject) {
	for _, part := range w.place([]*ChildObject{child}) {
		switch role, more := part.place.Role, part.Pods-part.place.Pods; {
		case role == nil && len(w.Roles) > 0:
			last := w.Roles[len(w.Roles)-1]
			w.addLike(last, last.Group, part.Template, part.Pods)
		case role == nil || more <= 0:
		case part.place.Leads:
			role.Group.Count += more
		case role.Scaling != nil || part.place.Pods > role.Pods: // The part is all of the role's groups.
			role.Scaling = &Scaling{Max: part.Pods, MaxPath: part.CountPath}
		default:
			role.Pods += more
		}
	}
}

// placedPart is a part of a child, beside what its workload asks of it.
type placedPart struct {
	Part
	child *ChildObject
	place Place
}

func (w *Workload) place(children []*ChildObject) (parts []placedPart) {
	for _, child := range children {
		for _, part := range child.Parts {
			parts = append(parts, placedPart{part, child, w.PlaceOf(child, part)})
		}
	}
	return parts
}

func (w *Workload) addLike(model *Role, group *Group, template *corev1.PodTemplateSpec, pods int64) *Role {
	role := *model
	role.Group, role.Template, role.Pods, role.Scaling = group, withoutMounts(template), pods, nil
	w.Roles, group.Roles = append(w.Roles, &role), append(group.Roles, &role)
	return &role
}

// withoutMounts keeps the prediction from going back to the workload's JSON, as it does for a mount that lacks its volume.
func withoutMounts(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template = template.DeepCopy()
	for container := range podspec.Containers(&template.Spec) {
		container.VolumeMounts, container.VolumeDevices = nil, nil
	}
	return template
}
