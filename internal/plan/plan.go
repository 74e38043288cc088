// Package plan defines what Muster stores in its plan annotation: a Plan on each pod template, and a
// Record on the workload.
//
// Both formats only grow. A later version may add fields, and never changes the meaning of one. So a
// binary that meets a newer version acts on the fields it knows, and leaves the annotation as it is.
package plan

import (
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// Version is the format that this binary writes for a new workload.
const Version = 2

// ErrMissing says that an object has no plan annotation.
var ErrMissing = errors.New("no " + api.AnnotationPlan + " annotation")

// Plan is all that pod admission and the reconciler need to know about one role's pods. It holds no
// name of the workload, since generateName leaves none yet, and no count that they can do without.
type Plan struct {
	Version    int    `json:"v"`
	APIVersion string `json:"apiVersion"`
	// Kind is the display name, so that no two kinds share a label or a hash.
	Kind string `json:"kind"`
	// Role is the role's name in lower case.
	Role string `json:"role"`
	// RankOffset is a pod's rank less its index.
	RankOffset int64 `json:"rankOffset,omitempty"`
	// Leader is the role of rank 0, in an indexed group of two or more pods.
	Leader  string  `json:"leader,omitempty"`
	Address Address `json:"address,omitempty"`
	// Gate holds every pod but the leader until the leader is Ready.
	Gate bool `json:"gate,omitempty"`
	// SameTopology and ExclusiveTopology are node labels.
	SameTopology      string     `json:"sameTopology,omitempty"`
	ExclusiveTopology string     `json:"exclusiveTopology,omitempty"`
	Gang              *Gang      `json:"gang,omitempty"`
	TPU               *TPU       `json:"tpu,omitempty"`
	Framework         *Framework `json:"framework,omitempty"`
	Pod               Pod        `json:"pod,omitzero"`
	// HeedEnvFrom leaves out the variables that a container's envFrom may hold, unless the job needs them.
	HeedEnvFrom bool `json:"heedEnvFrom,omitempty"`
	// StartsAlone says that one pod may get its node before the rest of its group, and so choose the domain for all.
	StartsAlone bool `json:"startsAlone,omitempty"`
	// Preempts is set for a group in one domain that has a priority class.
	Preempts *Preempts `json:"preempts,omitempty"`
}

// Preempts has a group's affinity ask for a label that its victims can be given too.
type Preempts struct {
	// Confined keeps the affinity to the group's own namespace.
	Confined bool `json:"confined,omitempty"`
}

// Address says how a pod's peers are named. Empty means that they have no name that resolves.
type Address string

const (
	// AddressSubdomain is a host name under the subdomain that the pod arrives with.
	AddressSubdomain Address = "subdomain"
	// AddressPod is the bare name of a Service that the controller creates for each pod.
	AddressPod Address = "pod"
	// AddressService is a host name under a headless Service that Muster creates.
	AddressService Address = "service"
)

// Gang says which gang a role's pods join. Its size is not here: it comes from the live workload.
type Gang struct {
	Backend   string `json:"backend"`
	Scheduler string `json:"scheduler"`
	// Stage tells apart the gangs of one workload that start at different times.
	Stage string `json:"stage,omitempty"`
	// Part tells apart the gangs of one stage, where the scheduler takes no gang of several priorities.
	Part string `json:"part,omitempty"`
	// LeaderFirst puts rank 0 into one gang, and the pods that are held back for it into another.
	LeaderFirst bool `json:"leaderFirst,omitempty"`
	// Uncounted pods join the gang, but come too late to count toward its minimum.
	Uncounted bool `json:"uncounted,omitempty"`
	// MinAvailable caps the minimum. Zero means the whole gang.
	MinAvailable   int32  `json:"minAvailable,omitempty"`
	Queue          string `json:"queue,omitempty"`
	TimeoutSeconds int32  `json:"timeoutSeconds,omitempty"`
	// NoResources leaves the sum of the pods' requests out of the PodGroup.
	NoResources bool `json:"noResources,omitempty"`
	// Budget asks for a PodDisruptionBudget.
	Budget bool `json:"budget,omitempty"`
}

// TPU describes the slice that a role's pods run on.
type TPU struct {
	// Slice is ACCELERATOR/TOPOLOGY.
	Slice string `json:"slice"`
	// Hosts is zero where the shape does not tell.
	Hosts int64 `json:"hosts,omitempty"`
	// Exclusive keeps each slice on a node pool of its own.
	Exclusive bool `json:"exclusive,omitempty"`
	// Confined keeps it apart only from the slices of its own namespace.
	Confined bool `json:"confined,omitempty"`
	// Workers lists the slice's roles in id order. It is empty where Muster sets no TPU variables.
	Workers    []TPUWorkers `json:"workers,omitempty"`
	Multislice *Multislice  `json:"multislice,omitempty"`
	// Ports holds the process port of each container, where several share the chips of a single host.
	Ports []int32 `json:"ports,omitempty"`
}

// TPUWorkers are one role's hosts in a slice.
type TPUWorkers struct {
	Role string `json:"role"`
	Pods int64  `json:"pods"`
	// Ports holds the process port of each container that has chips.
	Ports []int32 `json:"ports"`
}

// Multislice places a role's slices among all that work together.
type Multislice struct {
	Slices int64 `json:"slices"`
	// FirstSlice is the id of the role's first slice.
	FirstSlice int64 `json:"firstSlice,omitempty"`
	// Coordinator is the role of slice 0.
	Coordinator string `json:"coordinator"`
	// Ports holds the port of each container that has chips, and CoordinatorPort that of the coordinator's
	// first. Both are unset where every host has one such container, so that libtpu's default serves.
	Ports           []int32 `json:"ports,omitempty"`
	CoordinatorPort int32   `json:"coordinatorPort,omitempty"`
}

// Framework asks for one framework's rendezvous variables.
type Framework struct {
	Name string `json:"name"`
	// GroupSize is zero where each pod shows it.
	GroupSize int64 `json:"groupSize,omitempty"`
	// Groups is how many groups meet in one rendezvous. Zero means that each meets alone.
	Groups int64 `json:"groups,omitempty"`
	// World is set where the rendezvous is not simply one process for each pod of those groups.
	World *World `json:"world,omitempty"`
}

// World places a role's processes among all that meet in one rendezvous.
type World struct {
	Processes int64 `json:"processes"`
	// Leader and LeaderIndex name the pod of process 0. Leader is empty where that is the only pod.
	Leader      string `json:"leader,omitempty"`
	LeaderIndex int64  `json:"leaderIndex,omitempty"`
	// Offset is the id that a pod of this role with index 0 starts from.
	Offset int64 `json:"offset,omitempty"`
	// Containers are a process each. Without any, the pod is one.
	Containers []string `json:"containers,omitempty"`
}

// Pod holds the policy defaults that go into lists which the user also writes. In a template, a
// re-apply would drop them, so they are added to each pod instead.
type Pod struct {
	Tolerations      []corev1.Toleration           `json:"tolerations,omitempty"`
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	Volumes          []corev1.Volume               `json:"volumes,omitempty"`
	InitContainers   []corev1.Container            `json:"initContainers,omitempty"`
	SharedMemory     bool                          `json:"sharedMemory,omitempty"`
	Env              []corev1.EnvVar               `json:"env,omitempty"`
	VolumeMounts     []corev1.VolumeMount          `json:"volumeMounts,omitempty"`
	DownwardEnv      bool                          `json:"downwardEnv,omitempty"`
	// Containers names the user's containers and init containers, to tell them from those that another
	// webhook injects. Without any, all count as the user's.
	Containers []string `json:"containers,omitempty"`
}

// Read returns the plan in the annotations of a pod or a pod template.
func Read(annotations map[string]string) (*Plan, error) {
	return read(annotations, func(p *Plan) int { return p.Version })
}

func read[T Plan | Record](annotations map[string]string, version func(*T) int) (*T, error) {
	text, found := annotations[api.AnnotationPlan]
	if !found {
		return nil, ErrMissing
	}
	stored := new(T)
	if err := jsondoc.Decode([]byte(text), stored); err != nil {
		return nil, fmt.Errorf("read %s: %w", api.AnnotationPlan, err)
	}
	if version(stored) < 1 {
		return nil, fmt.Errorf("read %s: no version", api.AnnotationPlan)
	}
	return stored, nil
}

// String returns the plan as it is stored.
func (p *Plan) String() string {
	return string(jsondoc.Marshal(p))
}

// Locate returns the kind that the plan was made for, and the place of a pod that carries it.
func (p *Plan) Locate(kinds *workload.Registry, pod *corev1.Pod) (*workload.Kind, workload.Member, error) {
	kind := kinds.Get(schema.FromAPIVersionAndKind(p.APIVersion, schema.ParseGroupKind(p.Kind).Kind))
	if kind == nil {
		return nil, workload.Member{}, fmt.Errorf("read %s: a kind that this release does not know", api.AnnotationPlan)
	}
	member, found := kind.Locate(pod)
	if !found {
		return nil, member, fmt.Errorf("the pod has the plan of a %s, but no such controller made it", kind.DisplayName())
	}
	return kind, member, nil
}

// InOneDomain says whether Muster keeps the role's pods in a topology domain with their peers.
func (p *Plan) InOneDomain() bool {
	return p.SameTopology != "" || p.ExclusiveTopology != "" || p.TPU != nil && p.TPU.Exclusive
}

// DependsOnCounts says whether pods would get wrong variables from the plan after a resize.
func (p *Plan) DependsOnCounts() bool {
	return p.TPU != nil && len(p.TPU.Workers) > 0 || p.Framework != nil && p.Framework.GroupSize > 0
}
