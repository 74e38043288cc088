package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// findFailures names the pod that failed first among those that work together. The others usually
// only lost their peer.
func findFailures(s *subject) (causes []Cause) {
	for _, alike := range partition(s.failureChains(), func(chain []*failure) string { return chain[0].how }) {
		cause := s.failureCause(alike[0])
		for _, chain := range alike {
			cause.Pods = append(cause.Pods, chain[0].pod.Name)
		}
		causes = append(causes, cause)
	}
	return causes
}

// failureChains returns the failures that still matter, in order, divided by who works with whom.
func (s *subject) failureChains() [][]*failure {
	failures := s.standingFailures()
	slices.SortStableFunc(failures, compareFailures)
	return partition(failures, func(f *failure) string {
		if f.pod.rank == workload.NoIndex && len(s.w.Roles) == 1 {
			return f.pod.Name // Pods without an index are independent shards.
		}
		return f.pod.member.GangScope
	})
}

// standingFailures leaves out those that a later pod has made good. While the workload goes on, any
// sound pod in the same place does that. Once it has failed, a replacement that never ran does not.
func (s *subject) standingFailures() (failures []*failure) {
	type place struct {
		group string
		rank  int64
	}
	failing, recovered := sets.New[place](), sets.New[place]()
	for _, p := range s.pods {
		if p.failure() != nil {
			failing.Insert(place{p.member.Group, p.rank})
		} else if p.state == PodRunning || p.state == PodSucceeded {
			recovered.Insert(place{p.member.Group, p.rank})
		}
	}
	for _, p := range s.history {
		at := place{p.member.Group, p.rank}
		if f := p.failure(); f != nil && (failing.Has(at) || s.state == StateFailed && !recovered.Has(at)) {
			failures = append(failures, f)
		}
	}
	return failures
}

func (s *subject) failureCause(chain []*failure) Cause {
	f := chain[0]
	peers := filter(chain, func(other *failure) bool {
		return other.pod.rank != f.pod.rank || other.pod.member.Group != f.pod.member.Group
	})
	cause := Cause{ID: f.id, Summary: s.title(f.pod) + " " + f.how, Remedy: s.failureRemedy(f)}
	if len(peers) > 0 {
		cause.Summary = s.title(f.pod) + " failed first: it " + f.how
	}
	cause.Evidence = slices.Concat([]string{f.where()}, quote("Message", lastLines(f.message)), describeFollowers(f, peers))
	unstarted := filter(s.in(PodGated, PodUnscheduled, PodStarting, PodStuck), func(p *pod) bool {
		return p.member.GangScope == f.pod.member.GangScope && p.rank != workload.NoIndex && p.Status.Phase == corev1.PodPending && p.failure() == nil
	})
	if len(unstarted) > 0 && (f.id == containerFailed || f.id == crashLoop) && !f.neverRan && s.state != StateFailed {
		cause.Evidence = append(cause.Evidence, fmt.Sprintf("It may only lack its peers, with %s yet to start.", words.Count(len(unstarted), "pod")))
	}
	return cause
}

func (f *failure) where() string {
	parts := []string{"Pod " + f.pod.Name}
	if f.container != nil {
		parts = append(parts, "container "+f.container.Name)
	}
	if f.pod.Spec.NodeName != "" {
		parts = append(parts, "on node "+f.pod.Spec.NodeName)
	}
	if !f.at.IsZero() {
		parts = append(parts, "at "+f.at.UTC().Format(time.RFC3339))
	}
	if f.restarts() > 0 {
		parts = append(parts, "after "+words.Count(f.restarts(), "restart"))
	}
	return strings.Join(parts, ", ") + "."
}

// lastLines keeps the end of a container's message, where a stack trace names its error.
func lastLines(message string) string {
	const kept = 2
	lines := strings.Split(strings.TrimSpace(message), "\n")
	return strings.Join(lines[max(len(lines)-kept, 0):], "\n")
}

func describeFollowers(origin *failure, peers []*failure) (evidence []string) {
	tied := filter(peers, func(f *failure) bool { return compareFailures(origin, f) == 0 })
	if len(tied) > 0 {
		evidence = append(evidence, fmt.Sprintf("%s failed in the same second, so the order is not certain.", words.Count(len(tied), "other pod")))
	}
	var ways []string
	for _, alike := range partition(peers[len(tied):], func(f *failure) string { return f.how }) {
		how := strings.TrimPrefix(strings.TrimPrefix(alike[0].how, "is "), "was ")
		ways = append(ways, fmt.Sprintf("%s (%s)", how, words.Count(len(alike), "pod")))
	}
	return append(evidence, quote("Others followed", someOf(ways))...)
}

func (s *subject) failureRemedy(f *failure) string {
	switch f.id {
	case evicted:
		if f.pod.Status.Reason == "Evicted" { // By the kubelet, rather than by a drain or for a pod of higher priority.
			return "Request as much as the pod really uses of what the message names, and run it again."
		}
		return "Run it again. To outlast a drain or a preemption, allow retries and keep checkpoints."
	case deadline:
		return "Raise activeDeadlineSeconds in the pod template."
	case podFailed:
		return "Run it again. If the same node does this twice, ask whoever runs it."
	case outOfMemory:
		if limit, limited := f.pod.container(f.container.Name).Resources.Limits[corev1.ResourceMemory]; limited {
			return fmt.Sprintf("Raise the container's memory limit, which is %s, or use less.", &limit)
		}
		return "The container has no memory limit of its own, so request the memory that it needs."
	}
	if f.neverRan {
		return "Mend what the message names. Usually the image lacks the command, or it is not executable."
	}
	command := "logs " + f.pod.Name + " -c " + f.container.Name
	if f.container.State.Terminated == nil {
		command += " --previous"
	}
	return "Read its log: " + s.kubectl(command)
}
