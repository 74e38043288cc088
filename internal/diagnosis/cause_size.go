package diagnosis

import (
	"fmt"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

const enlargeRemedy = "Make the gang smaller, or add nodes. Waiting helps only if an autoscaler adds them."

// waitsItsTurn says that a gang's queue holds it back, and not its size.
func (s *subject) waitsItsTurn(g *gangState) bool {
	return g.queued() && s.beyondNodes(g) == nil
}

// beyondNodes finds why a queued gang would not fit even the empty nodes. Volcano keeps such a gang in its queue for good.
func (s *subject) beyondNodes(g *gangState) *Cause {
	if queue := g.queue(); !s.Nodes.Read || !g.podGroup.Queued || g.scheduler.Queues.Read && (queue == nil || queue.Closed) {
		return nil
	}
	spare := g.present() - g.podGroup.MinMember
	for _, pods := range splitByRole(g.in(PodUnscheduled)) {
		if cause := s.ruleOutNodes(pods[0]); cause != nil && int64(len(pods)) > spare {
			return cause
		}
	}
	if p, _ := s.shortfall(g); p != nil {
		return s.gangWithoutRoom(p, g)
	}
	return nil
}

// shortfall says by how much the empty nodes are too small for a gang's roles together, if they are. The pod is of
// the role that they are counted in.
func (s *subject) shortfall(g *gangState) (*pod, string) {
	if g.podGroup == nil || s.nodes() == nil {
		return nil, ""
	}
	roles := splitByRole(filter(g.members, func(p *pod) bool { return p.live() && p.state != PodGated }))
	sets, minimum := make([]fit.Alike, len(roles)), g.podGroup.MinMember-int64(len(g.in(PodSucceeded)))
	for i, pods := range roles {
		sets[i] = fit.Alike{Pod: s.fit(pods[0]), Pods: int64(len(pods))}
	}
	i, need, room, short := fit.ShortfallOf(s.nodes(), sets, minimum)
	if !short {
		return nil, ""
	}
	return roles[i][0], fmt.Sprintf("Its roles together take the room of %s like %s, and even when empty, the nodes would hold only %.0f.", words.Count(need, "pod"), roles[i][0].Name, room)
}

func splitByRole(pods []*pod) [][]*pod {
	return partition(pods, func(p *pod) *workload.Role { return p.role })
}
