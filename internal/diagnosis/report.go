package diagnosis

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Report is the answer. Its JSON form is an API, so fields are only ever added. Its text comes in part
// from users and containers, and is not yet safe for a terminal.
type Report struct {
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Namespace  string      `json:"namespace"`
	Name       string      `json:"name"`
	Created    metav1.Time `json:"created"`
	// DisplayKind tells the kind from those of other groups, for a reader who is not shown APIVersion.
	DisplayKind string `json:"-"`
	// Run is the latest run, as KIND/NAME, of a kind that makes runs. The rest of the report is about it.
	Run     string `json:"run,omitempty"`
	State   State  `json:"state"`
	Summary string `json:"summary"`
	// Since is when the workload got stuck or, if it is not, when it came into its state.
	Since metav1.Time `json:"since"`
	// Causes starts with the one to deal with first. It is empty for a healthy workload.
	Causes []Cause `json:"causes"`
	// Notes are facts that are no cause, such as what could not be read.
	Notes []string `json:"notes"`
	// Pods counts the places for a pod in each state.
	Pods map[PodState]int64 `json:"pods"`
	// Held is what the pods hold that have a node.
	Held   Accelerators `json:"held"`
	Groups []Group      `json:"groups"`
}

// State is a workload's state, in the same words for all kinds.
type State string

// The least advanced pod decides between pending, starting and running.
const (
	StateQueued    State = "queued"
	StatePending   State = "pending"
	StateStarting  State = "starting"
	StateRunning   State = "running"
	StateSucceeded State = "succeeded"
	StateFailed    State = "failed"
	StateSuspended State = "suspended"
	// StateUnknown means that only the pods could tell, and they could not be read.
	StateUnknown State = "unknown"
)

// Settled says that the workload runs or has ended.
func (s State) Settled() bool {
	return s == StateRunning || s == StateSucceeded || s == StateFailed
}

// Cause is one reason why a workload is not running, however many pods it holds for.
type Cause struct {
	// ID never changes.
	ID       string   `json:"id"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence,omitempty"`
	Remedy   string   `json:"remedy"`
	// Pods names the pods that have this cause. It is empty for a cause of the whole workload.
	Pods []string `json:"pods,omitempty"`

	// Orderly says that this wait is as the spec asks, though others with its id are faults.
	Orderly bool `json:"-"`
}

// Group is one unit of placement.
type Group struct {
	Name string `json:"name"`
	// Size is the number of pods that the group has when it is whole.
	Size int64 `json:"size"`
	// Ranked says that the group has exactly the ranks from 0 to Size-1.
	Ranked bool `json:"ranked"`
	// TopologyKey is a node label, and Domains are its values on the nodes of the group's pods.
	TopologyKey string   `json:"topologyKey,omitempty"`
	Domains     []string `json:"domains,omitempty"`
	// Pods is in rank order, and leaves out pods that were replaced.
	Pods []Pod `json:"pods"`
}

// Pod is one member of a group.
type Pod struct {
	Name string `json:"name"`
	Role string `json:"role"`
	// Rank is nil for a pod without an index.
	Rank  *int64   `json:"rank,omitempty"`
	State PodState `json:"state"`
	Node  string   `json:"node,omitempty"`
}

// PodState is the state of one place for a pod.
type PodState string

// The states of a place.
const (
	PodAbsent      PodState = "absent"
	PodGated       PodState = "gated"
	PodUnscheduled PodState = "unscheduled"
	PodStarting    PodState = "starting"
	// PodStuck has a node, and a container that cannot start or keeps failing.
	PodStuck       PodState = "stuck"
	PodRunning     PodState = "running"
	PodTerminating PodState = "terminating"
	PodSucceeded   PodState = "succeeded"
	PodFailed      PodState = "failed"
)
