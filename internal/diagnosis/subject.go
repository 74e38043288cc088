package diagnosis

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/workload"
)

// subject is a snapshot under diagnosis, with what several causes need worked out once.
type subject struct {
	*Snapshot
	// w has the pods: it is the latest run, where the kind makes runs.
	w *workload.Workload
	// jobs holds the children that are workloads, by name.
	jobs map[string]*workload.Workload
	// family holds the workload, and the children through which it makes pods.
	family sets.Set[types.UID]
	// history holds every pod of the workload, and pods only those that hold a place now, in rank order.
	history, pods []*pod
	replicas      []*replica
	// events goes by the object that they are about, newest first.
	events map[types.UID][]*corev1.Event
	state  State
	// nodes returns them as they are now, with their cordons and passing taints. It is nil if there are none.
	nodes func() *nodes.Summary
}

func newSubject(snapshot *Snapshot) *subject {
	s := &subject{Snapshot: snapshot, w: snapshot.Subject(), events: indexEvents(snapshot.Events.Items)}
	if s.nodes = snapshot.SummarizeNodes; s.nodes == nil {
		s.nodes = sync.OnceValue(func() *nodes.Summary { return nodes.SummarizeAsIs(s.Nodes.Items) })
	}
	s.adoptChildren()
	s.followCounts()
	s.adoptPods()
	if !s.awaitsRun() && s.Pods.Read {
		s.groupPods()
	}
	s.state = s.decideState()
	return s
}

func (s *subject) adoptChildren() {
	s.jobs, s.family = map[string]*workload.Workload{}, sets.New(s.w.Meta.UID)
	maker := s.w.Maker().Meta.UID
	if maker != "" { // A delegate that is yet to be made has none.
		s.family.Insert(maker)
	}
	for _, child := range s.Children.Items {
		owner := controllerOf(child.Meta)
		// One that belongs to a pod may have outlived it, so the label has to do.
		if (owner.UID != maker || maker == "") && (child.Workload != nil || child.Meta.Labels[s.w.Kind.NameLabel] != s.w.Meta.Name) {
			continue
		}
		if s.family.Insert(child.Meta.UID); child.Workload != nil {
			s.jobs[child.Meta.Name] = child.Workload
		}
	}
}

// adoptPods leaves out the pods of a namesake: one of another kind, or one that was deleted.
func (s *subject) adoptPods() {
	childrenUnknown := len(s.w.Kind.Children) > 0 && !s.Children.Read
	for i := range s.Pods.Items {
		object := &s.Pods.Items[i]
		owner := controllerOf(object)
		owned := s.family.Has(owner.UID) || childrenUnknown && s.w.Maker().Kind.Child(owner) != nil
		if p := newPod(s.w, object); p != nil && (owned || p.member.Indirect) {
			s.history = append(s.history, p)
		}
	}
	slices.SortFunc(s.history, comparePods)
}

// awaitsRun says that the kind makes runs, and has none.
func (s *subject) awaitsRun() bool {
	return s.w.Kind.RunKind() != nil
}

// in returns the pods that are in any of the states.
func (s *subject) in(states ...PodState) []*pod {
	return filter(s.pods, func(p *pod) bool { return slices.Contains(states, p.state) })
}

// overdue says that a controller or a scheduler has had time to act since then.
func (s *subject) overdue(since metav1.Time) bool {
	return s.Now.Sub(since.Time) > patience
}

// kubectl returns a command line for the workload's namespace.
func (s *subject) kubectl(arguments string) string {
	return "kubectl -n " + s.w.Meta.Namespace + " " + arguments
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// first returns the first item that matches, or nil.
func first[T any](items []T, matches func(*T) bool) *T {
	for i := range items {
		if matches(&items[i]) {
			return &items[i]
		}
	}
	return nil
}
