// Package declared makes a workload kind out of a few lines of YAML: a WorkloadKind, which says where the
// kind's objects keep their pod templates and counts.
package declared

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// DocumentKind is the type of a WorkloadKind. It is read from files, and no cluster serves it.
var DocumentKind = v1alpha1.GroupVersion.WithKind("WorkloadKind")

// WorkloadKind describes one kind.
type WorkloadKind struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec Spec `json:"spec"`
}

// Spec is a kind's place in the API, and the places in its objects. The comments on its fields, and on
// theirs, are in docs/declared-kinds.md.
type Spec struct {
	// Group, Version, Kind and Resource are the kind's place in the API.
	Group    string `json:"group"`
	Version  string `json:"version"`
	Kind     string `json:"kind"`
	Resource string `json:"resource"`

	// Roles are one group, and the first is its leader.
	Roles []Role `json:"roles"`
	// Partial says that a template is not the whole pod, so what it lacks is no fault. Muster writes no template
	// that is left out, and such pods get no defaults.
	Partial bool `json:"partial,omitempty"`
	// Volumes are those that the controller adds to each pod, so that containers may mount them.
	Volumes []Volume `json:"volumes,omitempty"`
	// Pods says how the controller makes and marks them.
	Pods Pods `json:"pods,omitzero"`
	// MaxNameLength is the length of the longest name that works.
	MaxNameLength *int32 `json:"maxNameLength,omitempty"`

	// Suspend is the path of a boolean that has the controller delete the pods.
	Suspend Path `json:"suspend,omitempty"`
	// Succeeded and Failed tell that it has ended: `{condition: TYPE}`, or `{field: status.PATH, values: [...]}`.
	Succeeded *Condition `json:"succeeded,omitempty"`
	Failed    *Condition `json:"failed,omitempty"`

	// BackoffLimit, ActiveDeadlineSeconds and TTLSecondsAfterFinished are the paths of the numbers that a policy's
	// job defaults fill.
	BackoffLimit            Path `json:"backoffLimit,omitempty"`
	ActiveDeadlineSeconds   Path `json:"activeDeadlineSeconds,omitempty"`
	TTLSecondsAfterFinished Path `json:"ttlSecondsAfterFinished,omitempty"`
}

// GroupVersionKind returns the kind that is described.
func (s *Spec) GroupVersionKind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: s.Group, Version: s.Version, Kind: s.Kind}
}

// Role is one role or, with List or Map, one for each entry. Its other paths then start at the entry.
type Role struct {
	// Name is the role's name.
	Name string `json:"name,omitempty"`
	// List and Map give one role for each entry at that path. The other paths then start at the entry. A key names
	// an entry of a map.
	List Path `json:"list,omitempty"`
	Map  Path `json:"map,omitempty"`
	// NameField names an entry of List. Unset, that is its field "name", or else Name and its position.
	NameField Path `json:"nameField,omitempty"`

	// Template is the path of the pod template, or "." where the entry itself is one.
	Template Path `json:"template"`
	// Optional says that the role has no pods where its template is left out.
	Optional bool `json:"optional,omitempty"`

	// Replicas is the path of the count.
	Replicas Path `json:"replicas,omitempty"`
	// DefaultReplicas is the count where the object has none. It is 1 unless set.
	DefaultReplicas *int32 `json:"defaultReplicas,omitempty"`
	// MaxReplicas is the path of how many an autoscaler may make. Limits count that.
	MaxReplicas Path `json:"maxReplicas,omitempty"`
	// Factor is the pods in one replica: a number, or the path of one that is 1 unless set.
	Factor *intstr.IntOrString `json:"factor,omitempty"`
	// Scale says that the /scale subresource sets Replicas. Without this, scaling escapes limits.
	Scale bool `json:"scale,omitempty"`
	// Late says that the pods are created only once the others run, so no gang waits for them.
	Late bool `json:"late,omitempty"`
	// Resources are the requests of each pod that lie outside its template. The last that is set wins.
	Resources []Resource `json:"resources,omitempty"`
}

// entries returns the list or map, or "" for a single role.
func (r *Role) entries() Path {
	return cmp.Or(r.List, r.Map)
}

// Resource is one request.
type Resource struct {
	// Name and NameFrom are the resource's name, or the path of it. One of them is set.
	Name     string `json:"name,omitempty"`
	NameFrom Path   `json:"nameFrom,omitempty"`
	// Quantity is the path of the amount.
	Quantity Path `json:"quantity"`
}

// Volume has one of its fields set.
type Volume struct {
	// Name is that of a volume which every pod gets.
	Name string `json:"name,omitempty"`
	// List is the path of a list of volumes.
	List Path `json:"list,omitempty"`
	// ClaimTemplates is the path of a list of PersistentVolumeClaims, from each of which every pod gets one of its own.
	ClaimTemplates Path `json:"claimTemplates,omitempty"`
}

// Pods says how the controller makes and marks them.
type Pods struct {
	// Name is the pattern of pod names, with {name}, {role} and {index}, where they are not generated.
	Name string `json:"name,omitempty"`
	// NameLabel, RoleLabel and IndexLabel are the keys under which the controller puts those on each pod.
	// Peers, TPU variables and `muster.dev/start` need an index from 0.
	NameLabel  string `json:"nameLabel,omitempty"`
	RoleLabel  string `json:"roleLabel,omitempty"`
	IndexLabel string `json:"indexLabel,omitempty"`
	// FirstIndex is the path of the first index, which is 0 unless set.
	FirstIndex Path `json:"firstIndex,omitempty"`
	// Selector is the path of a label selector. Without it or NameLabel, explain lists all pods of the namespace.
	Selector Path `json:"selector,omitempty"`
	// Subdomain is the path that names the Service under which each pod has its own name as its host name.
	Subdomain Path `json:"subdomain,omitempty"`
	// InOrder holds where each pod is created only once the one before it is Ready, so that they can be no gang:
	// `{field: PATH, values: [...]}`, with "" for an unset field.
	InOrder *Condition `json:"inOrder,omitempty"`
}

// Condition holds where a field has one of some values, or else where one of status.conditions is true.
type Condition struct {
	Field Path `json:"field,omitempty"`
	// Values has "" for an unset field.
	Values []string `json:"values,omitempty"`
	// Condition is a type.
	Condition string `json:"condition,omitempty"`
}
