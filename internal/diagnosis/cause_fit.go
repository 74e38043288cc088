package diagnosis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// findUnschedulable finds pods that the scheduler has tried to place, and could not.
func findUnschedulable(s *subject) []Cause {
	gangs, messages := map[*pod]*gangState{}, map[*pod]string{}
	for _, p := range s.in(PodUnscheduled) {
		messages[p] = s.schedulerMessage(p)
	}
	passedOver := map[*gangState]*Cause{}
	for _, g := range s.gangs() {
		s.shareMessage(g, messages)
		passedOver[g] = s.passedOver(g)
		for _, p := range g.members {
			gangs[p] = g
		}
	}
	tiedTo := map[string]string{}
	for _, p := range s.in(PodStarting, PodStuck, PodRunning) {
		if len(affinityTerms(p)) > 0 {
			tiedTo[p.member.Group] = p.Spec.NodeName
		}
	}
	// Nodes are many, so pods that ask for the same and were told the same share one answer.
	answers := map[string]*Cause{}
	return causeOfEach(s.in(PodUnscheduled), func(p *pod) *Cause {
		if messages[p] == "" || s.claimCause(p) != nil {
			return nil
		}
		if cause := passedOver[gangs[p]]; cause != nil {
			return cause
		}
		key := fmt.Sprint(p.role.Name, p.Spec.NodeSelector, tiedTo[p.member.Group], digits.ReplaceAllString(messages[p], ""))
		if answers[key] == nil {
			cause := s.unschedulable(p, gangs[p], messages[p])
			cause.Evidence = slices.Concat(cause.Evidence, quote("Scheduler", messages[p]), s.scaleUp(p))
			answers[key] = cause
		}
		return answers[key]
	})
}

var digits = regexp.MustCompile(`\d+`)

// shareMessage replaces the messages that only echo another: a gang falls with its first unschedulable pod, and the
// members of that one's role would fare no better. Members take turns at being that pod, so at times
// every pod shows an echo, and only an event still has the reason.
func (s *subject) shareMessage(g *gangState, messages map[*pod]string) {
	members := g.in(PodUnscheduled)
	incidental, byRole := s.incidental(members), map[*workload.Role]string{}
	for _, source := range []func(*pod) string{s.schedulerMessage, s.earlierMessage} {
		for _, p := range members {
			if message := source(p); !echoMessage.MatchString(message) && !incidental(p, message) {
				byRole[p.role] = cmp.Or(byRole[p.role], message)
			}
		}
	}
	told := slices.ContainsFunc(members, func(p *pod) bool { return byRole[p.role] != "" })
	untried := g.short() || g.queued()
	for _, p := range members {
		switch {
		case untried:
			messages[p] = ""
		case !told && fallenMessage.MatchString(messages[p]): // It is all that is known.
		case messages[p] == "" || echoMessage.MatchString(messages[p]) || incidental(p, messages[p]):
			messages[p] = byRole[p.role]
		}
	}
}

// incidental returns a test for a message that is only about nodes which were never meant for a pod. KAI leaves
// one on each member that did find a node before the gang fell.
func (s *subject) incidental(members []*pod) func(*pod, string) bool {
	fellLate := func(p *pod) bool { return lateFilter(s.schedulerMessage(p)) }
	fell, hasNodes := slices.ContainsFunc(members, fellLate), map[*workload.Role]bool{}
	for _, pods := range splitByRole(members) {
		hasNodes[pods[0].role] = slices.ContainsFunc(pods, fellLate) || fell && s.Nodes.Read && s.ruleOutNodes(pods[0]) == nil
	}
	return func(p *pod, message string) bool {
		return hasNodes[p.role] && !lateFilter(message) && (selectorMessage.MatchString(message) || taintMessage.MatchString(message) || cordonMessage.MatchString(message))
	}
}

// lateFilter says that some node has passed the pod's selector and tolerations.
func lateFilter(message string) bool {
	return topologyMessage.MatchString(message) || volumeMessage.MatchString(message) || resourceMessage.MatchString(message) || gangMessage.MatchString(message)
}

// earlierMessage returns the latest reason of the pod's own that an event holds.
func (s *subject) earlierMessage(p *pod) string {
	for _, event := range s.events[p.UID] {
		if event.Reason == "FailedScheduling" && !echoMessage.MatchString(event.Message) {
			return trimMessage(event.Message)
		}
	}
	return ""
}

// unschedulable blames the last of the scheduler's filters that any node got to. Nodes that fell earlier, such
// as the control plane's, were never meant for the pod.
func (s *subject) unschedulable(p *pod, g *gangState, message string) *Cause {
	if cause := s.ruleOutNodes(p); cause != nil {
		return cause
	}
	switch {
	case topologyMessage.MatchString(message):
		return s.unlessTooSmall(s.unschedulableByTopology(p))
	case volumeMessage.MatchString(message):
		return &Cause{ID: "no-node-volume", Summary: "No node that fits can attach the pod's volumes", Remedy: "Run the pod where its volumes are, or free them."}
	case g != nil && (resourceMessage.MatchString(message) || gangMessage.MatchString(message)):
		return s.unlessTooSmall(s.gangWithoutRoom(p, g))
	case resourceMessage.MatchString(message):
		return s.unlessTooSmall(s.unschedulableByResource(p, message))
	case s.Nodes.Read: // Some node passes the filters below.
	case taintMessage.MatchString(message) && selectorMessage.MatchString(message):
		return &Cause{ID: "no-node-taint", Summary: "Each node has a taint that the pod does not tolerate, or does not match its selector", Remedy: "Check the pod's tolerations, then its nodeSelector and node affinity."}
	case selectorMessage.MatchString(message):
		return unschedulableBySelector(p, nil)
	case taintMessage.MatchString(message):
		return unschedulableByTaint("a taint", nil)
	case cordonMessage.MatchString(message):
		return unschedulableByCordon()
	}
	return &Cause{ID: "no-node", Summary: "The scheduler finds no node for the pods", Remedy: "Mend what the scheduler names, or add nodes."}
}

func (s *subject) unschedulableByResource(p *pod, message string) *Cause {
	names, asked := sets.New[string](), corev1.ResourceList{}
	requests := podspec.Requests(&p.Spec)
	for _, match := range resourceMessage.FindAllStringSubmatch(message, -1) {
		name := corev1.ResourceName(cmp.Or(match[1:]...))
		names.Insert(cmp.Or(string(name), "pod slots"))
		if amount, found := requests[name]; found {
			asked[name] = amount
		}
	}
	cause := &Cause{
		ID: "no-node-resources", Summary: "No node has enough free " + words.Join(sets.List(names), "and"),
		Evidence: quote("Each pod asks for", amounts(asked)),
		Remedy:   "Wait for other pods to end, ask for less, or add nodes.",
	}
	if !s.Nodes.Read {
		return cause
	}
	needed := float64(len(s.competitors(p)))
	if room := s.nodes().Room(s.fit(p).Need(needed)); room < needed {
		cause.Evidence = append(cause.Evidence, fmt.Sprintf("Even when empty, the nodes that they may use would hold only %.0f of the %.0f.", room, needed))
		cause.Remedy = "If the pods must run at once, waiting will not help: run fewer, or add nodes."
	}
	return cause
}

func (s *subject) gangWithoutRoom(p *pod, g *gangState) *Cause {
	size := g.present()
	if g.podGroup != nil {
		size = g.podGroup.MinMember
	}
	// The pods that the gang can do without might all be of this role.
	needed := int64(len(filter(g.members, func(other *pod) bool { return other.role == p.role }))) - (g.present() - size)
	cause := &Cause{
		ID: "gang-no-room", Summary: "There is no room for the whole gang",
		Evidence: []string{fmt.Sprintf("It needs %s at once.", words.Count(size, "pod"))},
		Remedy:   "Wait for other pods to end, make the gang smaller, or add nodes.",
	}
	if requests := podspec.Requests(&p.Spec); len(requests) > 0 && needed == size {
		cause.Evidence[0] = fmt.Sprintf("It needs %s at once, each with %s.", words.Count(size, "pod"), amounts(requests))
	} else if len(requests) > 0 && needed > 0 {
		cause.Evidence[0] = fmt.Sprintf("It needs %s at once, %d of them with %s.", words.Count(size, "pod"), needed, amounts(requests))
	}
	if !s.Nodes.Read {
		return cause
	}
	if room := s.nodes().Room(s.fit(p).Need(float64(needed))); room < float64(needed) {
		cause.Evidence = append(cause.Evidence, fmt.Sprintf("Even when empty, the nodes that it may use would hold only %.0f.", room))
		cause.Remedy = enlargeRemedy
	} else if _, evidence := s.shortfall(g); evidence != "" {
		cause.Evidence, cause.Remedy = append(cause.Evidence, evidence), enlargeRemedy
	}
	return cause
}

// scaleUp quotes what a node autoscaler last said about the pod.
func (s *subject) scaleUp(p *pod) []string {
	if event := s.latestEvent(p.UID, "TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp", "Nominated"); event != nil {
		return quote("Autoscaler", event.Message)
	}
	return nil
}
