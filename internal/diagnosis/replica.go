package diagnosis

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// maxEmptyReplicas bounds the work for a spec that asks for millions of groups. Those with pods all count.
const maxEmptyReplicas = 5000

// replica is one replica of a group.
type replica struct {
	name    string
	group   *workload.Group
	podSets []*podSet
}

// podSet is the pods of one role in one replica.
type podSet struct {
	replica *replica
	role    *workload.Role
	// maker is the kind and name of the object whose controller creates the pods.
	maker metav1.OwnerReference
	// job is that object, where it exists and is a workload too.
	job *workload.Workload
	// pods hold a place now. Missing counts the places that need a pod to be created.
	pods    []*pod
	missing int64
	// awaits says what the controller is right to wait for before it creates them, if anything.
	awaits string
}

func (s *subject) groupPods() {
	for _, group := range s.w.Groups {
		if group.Size() == 0 {
			continue
		}
		byReplica := s.podsByReplica(group)
		for _, index := range slices.Sorted(maps.Keys(byReplica)) {
			s.replicas = append(s.replicas, s.newReplica(group, index, byReplica[index]))
		}
	}
	for _, r := range s.replicas {
		s.pods = append(s.pods, r.pods()...)
		for _, set := range r.podSets {
			set.awaits = s.awaited(set)
		}
	}
}

func (s *subject) newReplica(group *workload.Group, index int64, pods []*pod) *replica {
	r := &replica{group: group}
	for _, role := range group.Roles {
		if role.Pods == 0 {
			continue
		}
		model := s.w.Pod(workload.Position{Role: role, Replica: index, Index: role.FirstIndex})
		member, _ := s.w.Kind.Locate(model)
		r.name = cmp.Or(r.name, member.Group)
		set := &podSet{replica: r, role: role, maker: controllerOf(model)}
		set.job = s.jobs[set.maker.Name]
		s.fill(set, filter(pods, func(p *pod) bool { return p.role == role }))
		r.podSets = append(r.podSets, set)
	}
	return r
}

// fill gives the pod set's places to its pods. A pod that has ended keeps its place until another takes it.
func (s *subject) fill(set *podSet, pods []*pod) {
	pods = latestOfEachRank(pods)
	live := filter(pods, (*pod).live)
	succeeded := filter(pods, func(p *pod) bool { return p.state == PodSucceeded })
	set.missing = max(s.wanted(set, int64(len(succeeded)), int64(len(filter(pods, (*pod).abandoned))))-int64(len(live)), 0)

	ended := filter(pods, func(p *pod) bool { return !p.live() && p.state != PodSucceeded })
	if set.role.Indexes == 0 { // Any pod may take any place, so keep only the last that ended.
		ended = ended[max(int64(len(ended))-max(set.role.Pods-int64(len(live)+len(succeeded)), set.missing), 0):]
	}
	set.pods = slices.Concat(live, succeeded, ended)
	slices.SortFunc(set.pods, comparePods)
}

// latestOfEachRank relies on the order of comparePods. Times have whole seconds, so a live pod wins a tie.
func latestOfEachRank(pods []*pod) (latest []*pod) {
	for _, p := range pods {
		last := len(latest) - 1
		switch {
		case last < 0 || p.rank == workload.NoIndex || latest[last].rank != p.rank:
			latest = append(latest, p)
		case !latest[last].live() && latest[last].state != PodSucceeded || p.live():
			latest[last] = p
		}
	}
	return latest
}

// wanted returns how many live pods the pod set should have.
func (s *subject) wanted(set *podSet, succeeded, abandoned int64) int64 {
	// Pods that have succeeded may have been collected, so the controller's count comes first.
	status := cmp.Or(set.job, s.w).Status
	if p := status.Progress; p != nil {
		succeeded, abandoned = max(succeeded, p.Succeeded), max(abandoned, p.Abandoned)
	}
	switch spec := set.role.Job; {
	case set.job != nil && status.Succeeded:
		return 0
	case spec == nil:
		return set.role.Pods - succeeded
	case spec.Completions != nil:
		return min(set.role.Pods, int64(*spec.Completions)-succeeded-abandoned)
	case succeeded > 0: // In a work queue, the first success means that no work is left.
		return 0
	}
	return set.role.Pods
}

func (r *replica) pods() (pods []*pod) {
	for _, set := range r.podSets {
		pods = append(pods, set.pods...)
	}
	return pods
}

// podSets returns those that match, from all replicas.
func (s *subject) podSets(matches func(*podSet) bool) (podSets []*podSet) {
	for _, r := range s.replicas {
		podSets = append(podSets, filter(r.podSets, matches)...)
	}
	return podSets
}

// short returns the pod sets that lack pods which should exist by now.
func (s *subject) short() []*podSet {
	if s.w.Status.Suspended || s.w.Status.Finished() || s.w.Meta.DeletionTimestamp != nil {
		return nil
	}
	return s.podSets(func(set *podSet) bool { return set.missing > 0 && set.awaits == "" })
}

func missingPods(podSets []*podSet) (count int64) {
	for _, set := range podSets {
		count += set.missing
	}
	return count
}
