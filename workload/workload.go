// Package workload translates every supported kind into one neutral model: roles, groups and stages.
// Rules and defaults are written once, against that model. The adapters are in package kinds.
package workload

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// Workload is one object of any supported kind, with its controller's own defaults taken into account.
type Workload struct {
	Kind *Kind
	Meta *metav1.ObjectMeta
	// Run is the metadata of the object that each run is, and that a queue admits. It is Meta itself,
	// unless the kind makes runs from a template.
	Run Metadata
	// Roles holds every pod template, each group's leader first.
	Roles []*Role
	// Groups divides those of the roles that the controller makes pods from.
	Groups []*Group
	// SubgroupSize divides each group into TPU slices of that many pods. Zero means no division.
	SubgroupSize int64
	// Network says how the controller lets pods find each other.
	Network Network
	// HidesUnready says that the controller's Service has names only for the pods that are Ready.
	HidesUnready bool
	// HasCoordinator says that the workload names a pod for the others to call.
	HasCoordinator bool
	// Framework is the framework whose rendezvous variables the controller sets in full, if any.
	Framework string
	// OwnRendezvous says that the pods join a cluster of the kind's own, which starts and numbers the processes.
	OwnRendezvous bool
	// Guest says that the work is done in another workload's pods, so that this one may have none.
	Guest bool
	// Unqueueable says why Kueue would refuse the workload or never start it, if that is so.
	Unqueueable string
	// Scheduling is the kind's own gang settings. It is nil for a kind that has none.
	Scheduling *Scheduling
	// OperatorGangs says that the controller can be set to make PodGroups itself.
	OperatorGangs bool
	// Elastic is set where the kind's own fields let the processes run with part of the pods.
	Elastic *Elastic
	// Processes is set where the kind's own field tells the launcher how many to start in each pod.
	Processes *Processes
	// Hostfile is set where the controller writes one.
	Hostfile *Hostfile
	// ClaimTemplates are the kind's own.
	ClaimTemplates []ClaimTemplate
	// ExistingClaims are those that the controller mounts in every pod, and does not create.
	ExistingClaims []Claim
	Fields         Fields
	Status         Status

	// Selector finds the pods where the workload states that itself, since they may then lack the kind's NameLabel.
	Selector *metav1.LabelSelector

	Delegation

	// Object is of the kind's upstream type, and is for its adapter alone.
	Object runtime.Object
	raw    []byte
	view   func() jsondoc.View
}

// Metadata is an object's or a template's metadata, and its place.
type Metadata struct {
	*metav1.ObjectMeta
	Path *Path
}

// Network says how a controller lets pods find each other.
type Network uint8

const (
	// NetworkNone means that the controller creates no Service.
	NetworkNone Network = iota
	// NetworkSubdomain means hostnames under one headless Service.
	NetworkSubdomain
	// NetworkPerPod means a Service for each pod, which resolves only once the pod is Ready.
	NetworkPerPod
	// NetworkOff means that the user turned the controller's Service off.
	NetworkOff
)

// Scheduling holds the gang settings that some kinds have of their own.
type Scheduling struct {
	Path           *Path
	MinAvailable   *int32
	MinResources   corev1.ResourceList
	Queue          string
	PriorityClass  string
	TimeoutSeconds *int32

	// Backend is set where the controller always makes a PodGroup of that gang back end, from these settings.
	Backend  string
	PodGroup string
	// Roles holds the minimum of each role in that PodGroup, by name.
	Roles map[string]int64
}

// PriorityClassPath returns the place of PriorityClass. Beside a Backend, it has the name that it has in a pod, whose default it is.
func (s *Scheduling) PriorityClassPath() *Path {
	if s.Backend != "" {
		return s.Path.Child("priorityClassName")
	}
	return s.Path.Child("priorityClass")
}

// OwnBackend returns the back end of the PodGroup that the controller always makes, or "".
func (w *Workload) OwnBackend() string {
	if w.Scheduling == nil {
		return ""
	}
	return w.Scheduling.Backend
}

// Fields says where a kind keeps the settings that Muster can fill in.
type Fields struct {
	BackoffLimit []Field
	Deadline     []Field
	TTL          []Field
	// LeaderReady makes the controller itself wait for the leader. It is empty where it cannot.
	LeaderReady []Assignment
	// RestartGroup makes one failure recreate the group. It is empty where the kind cannot.
	RestartGroup []Assignment
	// MaxRestarts limits those restarts. It is nil where the kind has no limit.
	MaxRestarts *Field
	// Retry is nil for a kind that never starts again what a deadline has ended.
	Retry *Retry
	// Cleanup is nil for a kind that stops its pods whenever it ends.
	Cleanup *Cleanup
	// ForQueue holds what must be written out before Kueue's webhook takes the workload.
	ForQueue []Assignment
	// NoSuspend says that the kind's Suspend field does not work for this workload.
	NoSuspend bool
	// Scale is the count that the /scale subresource sets, if any.
	Scale *Path
}

// Field is one numeric setting.
type Field struct {
	Path *Path
	// Value is nil while the field is unset.
	Value *int64
	// Offset is how much more than Value the field holds, where the kind counts in its own way.
	Offset int64
	// Max is the largest value that the field's type holds. Zero means any that a policy can give.
	Max int64
	// ServerDefault is what the API server fills in before admission, if anything.
	ServerDefault json.RawMessage
}

// Assignment is a value for one of a kind's own fields.
type Assignment struct {
	Path  *Path
	Value json.RawMessage
	// ServerDefault is what the API server fills in before admission, if anything.
	ServerDefault json.RawMessage
	// Settled says that the workload already has the same effect by other means.
	Settled bool
	// Contradicted says that the field holds another value now.
	Contradicted bool
}

// Status is the part of a workload's state that all kinds share.
type Status struct {
	// Suspended says that the spec asks for no pods now.
	Suspended bool
	// Resume is the command that ends a suspension which is not in the spec.
	Resume string
	// Observed says that a controller has written a status.
	Observed bool
	// Started says that the status has a start time.
	Started   bool
	Succeeded bool
	Failed    bool
	// Failing says that the controller has given up, and is still stopping the pods.
	Failing bool
	// Progress is set where the kind itself counts the pods that have ended.
	Progress *Progress
	// ManagedBy names the controller that the workload was handed to, if any.
	ManagedBy  string
	Conditions []metav1.Condition
}

// Progress is how far a workload has come. Its pods cannot tell, since finished ones may be deleted.
type Progress struct {
	// Succeeded counts pods, and Abandoned the indexes that will not be tried again.
	Succeeded, Abandoned int64
	// Left is how many pods will yet run at once.
	Left                          int64
	LeaderSucceeded, LeaderFailed bool
}

// Finished says that the workload will never run again.
func (s Status) Finished() bool {
	return s.Succeeded || s.Failed
}

// JSON returns the bytes that the workload was decoded from.
func (w *Workload) JSON() []byte {
	return w.raw
}

// TemplatesOpen says whether an update may change the labels, annotations and node selection of pod templates.
func (w *Workload) TemplatesOpen() bool {
	return w.Kind.Edits != EditsRefused || w.Status.Suspended && !w.Status.Started
}

// Name returns the workload's name or, before the API server has generated it, one of the same length.
func (w *Workload) Name() string {
	if w.Meta.Name != "" || w.Meta.GenerateName == "" {
		return w.Meta.Name
	}
	const longestPrefix, suffix = 58, "xxxxx"
	return w.Meta.GenerateName[:min(len(w.Meta.GenerateName), longestPrefix)] + suffix
}

// Annotation returns an annotation of the workload or else of its runs, and the place of it.
func (w *Workload) Annotation(key string) (value string, path *Path, found bool) {
	if value, found = w.Meta.Annotations[key]; !found {
		if value, found = w.Run.Annotations[key]; found {
			return value, w.Run.Path.Child("annotations").Key(key), true
		}
	}
	return value, annotationsPath.Key(key), found
}

// Labels returns the workload's labels as the API server completes them.
func (w *Workload) Labels() map[string]string {
	if inherited := w.InheritedLabels(); inherited != nil && w.Run.ObjectMeta == w.Meta {
		return inherited
	}
	return w.Meta.Labels
}

// InheritedLabels returns the labels that each run takes from its pod template, as a Job does that has none.
func (w *Workload) InheritedLabels() map[string]string {
	_, managed := w.Run.Labels[api.LabelManaged]
	if !w.Kind.Builtin || w.Kind.Declared || len(w.Run.Labels) > 1 || len(w.Run.Labels) == 1 && !managed {
		return nil
	}
	return w.Roles[0].Template.Labels
}

// Role returns the role with the given name, ignoring case, or nil.
func (w *Workload) Role(name string) *Role {
	for _, role := range w.Roles {
		if !role.Ignored && strings.EqualFold(role.Name, name) {
			return role
		}
	}
	return nil
}

// AddGroup adds roles that are placed together, leader first.
func (w *Workload) AddGroup(count int64, countPath *Path, roles ...*Role) *Group {
	group := &Group{Count: max(count, 0), CountPath: countPath}
	for _, role := range roles {
		role.Group = group
		role.Pods, role.Indexes = max(role.Pods, 0), max(role.Indexes, 0)
		w.Roles = append(w.Roles, role)
		if role.Ignored {
			role.Pods, role.Indexes = 0, 0
			continue
		}
		role.FirstRank = group.Size()
		group.Roles = append(group.Roles, role)
	}
	w.Groups = append(w.Groups, group)
	return group
}

var metadataPath, annotationsPath = NewPath("metadata"), NewPath("metadata", "annotations")

// Metadatas returns the workload's own metadata and, where that is another, its runs'.
func (w *Workload) Metadatas() []Metadata {
	return slices.Compact([]Metadata{{ObjectMeta: w.Meta, Path: metadataPath}, w.Run})
}
