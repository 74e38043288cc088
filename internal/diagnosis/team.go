package diagnosis

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// maxEmptyTeams bounds the work for a spec that asks for millions of groups. Those with pods all count.
const maxEmptyTeams = 5000

// team is one replica of a group.
type team struct {
	name  string
	group *workload.Group
	crews []*crew
}

// crew is the pods of one role in one team.
type crew struct {
	team *team
	role *workload.Role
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

func (s *subject) formTeams() {
	for _, group := range s.w.Groups {
		if group.Size() == 0 {
			continue
		}
		byReplica := map[int64][]*pod{}
		for replica := range min(group.Count, maxEmptyTeams) {
			byReplica[replica] = nil
		}
		for _, p := range s.history {
			// A group beyond the count is on its way out, or is a surge that nobody need wait for.
			if p.role.Group == group && p.member.Replica < group.Count {
				byReplica[p.member.Replica] = append(byReplica[p.member.Replica], p)
			}
		}
		for _, replica := range slices.Sorted(maps.Keys(byReplica)) {
			s.teams = append(s.teams, s.formTeam(group, replica, byReplica[replica]))
		}
	}
	for _, t := range s.teams {
		s.pods = append(s.pods, t.pods()...)
		for _, c := range t.crews {
			c.awaits = s.awaited(c)
		}
	}
}

func (s *subject) formTeam(group *workload.Group, replica int64, pods []*pod) *team {
	t := &team{group: group}
	for _, role := range group.Roles {
		if role.Pods == 0 {
			continue
		}
		model := s.w.Pod(workload.Position{Role: role, Replica: replica, Index: role.FirstIndex})
		member, _ := s.w.Kind.Locate(model)
		t.name = cmp.Or(t.name, member.Group)
		c := &crew{team: t, role: role, maker: controllerOf(model)}
		c.job = s.jobs[c.maker.Name]
		s.fill(c, filter(pods, func(p *pod) bool { return p.role == role }))
		t.crews = append(t.crews, c)
	}
	return t
}

// fill gives the crew's places to its pods. A pod that has ended keeps its place until another takes it.
func (s *subject) fill(c *crew, pods []*pod) {
	pods = latestOfEachRank(pods)
	live := filter(pods, (*pod).live)
	succeeded := filter(pods, func(p *pod) bool { return p.state == PodSucceeded })
	c.missing = max(s.wanted(c, int64(len(succeeded)), int64(len(filter(pods, (*pod).abandoned))))-int64(len(live)), 0)

	ended := filter(pods, func(p *pod) bool { return !p.live() && p.state != PodSucceeded })
	if c.role.Indexes == 0 { // Any pod may take any place, so keep only the last that ended.
		ended = ended[max(int64(len(ended))-max(c.role.Pods-int64(len(live)+len(succeeded)), c.missing), 0):]
	}
	c.pods = slices.Concat(live, succeeded, ended)
	slices.SortFunc(c.pods, comparePods)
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

// wanted returns how many live pods the crew should have.
func (s *subject) wanted(c *crew, succeeded, abandoned int64) int64 {
	// Pods that have succeeded may have been collected, so the controller's count comes first.
	status := cmp.Or(c.job, s.w).Status
	if p := status.Progress; p != nil {
		succeeded, abandoned = max(succeeded, p.Succeeded), max(abandoned, p.Abandoned)
	}
	switch spec := c.role.Job; {
	case c.job != nil && status.Succeeded:
		return 0
	case spec == nil:
		return c.role.Pods - succeeded
	case spec.Completions != nil:
		return min(c.role.Pods, int64(*spec.Completions)-succeeded-abandoned)
	case succeeded > 0: // In a work queue, the first success means that no work is left.
		return 0
	}
	return c.role.Pods
}

func (t *team) pods() (pods []*pod) {
	for _, c := range t.crews {
		pods = append(pods, c.pods...)
	}
	return pods
}

// crews returns those that match, from all teams.
func (s *subject) crews(matches func(*crew) bool) (crews []*crew) {
	for _, t := range s.teams {
		crews = append(crews, filter(t.crews, matches)...)
	}
	return crews
}

// short returns the crews that lack pods which should exist by now.
func (s *subject) short() []*crew {
	if s.w.Status.Suspended || s.w.Status.Finished() || s.w.Meta.DeletionTimestamp != nil {
		return nil
	}
	return s.crews(func(c *crew) bool { return c.missing > 0 && c.awaits == "" })
}

func missingPods(crews []*crew) (count int64) {
	for _, c := range crews {
		count += c.missing
	}
	return count
}
