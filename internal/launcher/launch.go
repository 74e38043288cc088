package launcher

import (
	"github.com/muster-dev/muster/internal/launcher/word"
)

// A Launch is one start of a launcher. A setting that the launcher lacks, or ignores in this mode, is unknown.
type Launch struct {
	Launcher Name
	// Origin is where the launcher is named.
	Origin word.Origin
	// Conditional is set if it depends on a condition that cannot be decided, or on another command's failure.
	Conditional bool

	// Remote is true if this one launcher starts the processes of all nodes, and false if each node runs its own.
	Remote Setting[bool]
	// MinNodes and MaxNodes differ only for an elastic range.
	MinNodes, MaxNodes Setting[int]
	// NodeRank is unknown where the rendezvous hands out the ranks.
	NodeRank         Setting[int]
	ProcessesPerNode Setting[int]
	// Processes is the total on all nodes, where the launcher is told one. A model server's has a device each.
	Processes Setting[int]

	// Host and Port are where the nodes meet.
	Host Setting[string]
	Port Setting[int]
	// Backend is the rendezvous back end, such as static or c10d, or vLLM's executor, such as ray.
	Backend Setting[string]
	// ID tells apart the runs that meet at one address.
	ID Setting[string]
	// Standalone is true for a rendezvous that is private to the node.
	Standalone Setting[bool]

	// Hostfile and Hosts choose the nodes of a remote launch. For mpirun, both default to "": the operator's file.
	Hostfile, Hosts Setting[string]
	// Oversubscribe is true if Open MPI may start more processes than there are slots.
	Oversubscribe Setting[bool]

	TensorParallel, PipelineParallel, DataParallel, ContextParallel Setting[int]
	// DataParallelAttention is true if data parallelism shares the devices of tensor parallelism.
	DataParallelAttention Setting[bool]
}

// A State says how a setting is known.
type State uint8

// The states.
const (
	Unknown State = iota
	Default       // Nothing sets it, so the launcher's own default applies.
	Given         // A flag or a variable sets it.
)

// A Setting is one thing that a launcher is told.
type Setting[T comparable] struct {
	Value T
	State State
	// Name is the flag as it is written, or the variable. For a default, it is the flag that would change it.
	Name string
	// Origin is where the value is written, and From the entry of env that it came from, if any.
	Origin, From word.Origin
}

// Known reports whether Value holds the setting.
func (s Setting[T]) Known() bool { return s.State != Unknown }

// Is reports whether the setting is known to have that value.
func (s Setting[T]) Is(value T) bool { return s.Known() && s.Value == value }

// derive returns a setting that follows from s, and so has its place. It is unknown unless ok.
func derive[T, U comparable](s Setting[T], value U, ok bool) Setting[U] {
	derived := Setting[U]{Name: s.Name, Origin: s.Origin, From: s.From}
	if ok && s.Known() {
		derived.Value, derived.State = value, s.State
	}
	return derived
}

func always[T comparable](value T) Setting[T] { return Setting[T]{Value: value, State: Default} }
