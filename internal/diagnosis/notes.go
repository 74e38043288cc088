package diagnosis

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/words"
)

func (s *subject) notes() []string {
	notes := []string{}
	if owner := controllerOf(s.Workload.Meta); owner.Name != "" {
		notes = append(notes, fmt.Sprintf("It is part of %s/%s.", owner.Kind, owner.Name))
	}
	if s.Run != nil && s.Workload.Status.Suspended {
		notes = append(notes, "The "+s.Workload.Kind.DisplayName()+" is suspended, and starts no more runs.")
	}
	if s.state == StateRunning {
		notes = append(notes, s.setbacks()...)
		for _, waiting := range findStartOrder(s) {
			notes = append(notes, waiting.Summary+".")
		}
	}
	return append(notes, DescribeGaps(s.Gaps)...)
}

// setbacks lists what a running workload has come through.
func (s *subject) setbacks() (notes []string) {
	var failed, restarts int64
	for _, p := range s.history {
		if p.state == PodFailed {
			failed++
		}
		for _, container := range p.containerStatuses() {
			restarts += int64(container.RestartCount)
		}
	}
	if failed > 0 {
		notes = append(notes, words.Count(failed, "pod")+" failed earlier.")
	}
	if restarts > 0 {
		notes = append(notes, "Its containers have had "+words.Count(restarts, "restart")+".")
	}
	if event := s.recentRestart(); event != nil {
		notes = append(notes, "It was restarted lately: "+event.Message)
	}
	return notes
}

// DescribeGaps returns one note on all that may not be read, and one on each read that failed.
func DescribeGaps(gaps []Gap) (notes []string) {
	forbidden, failed := sets.New[string](), sets.New[string]()
	for _, gap := range gaps {
		if gap.Forbidden {
			forbidden.Insert(gap.Resource)
		} else {
			failed.Insert(fmt.Sprintf("Could not read %s: %s", gap.Resource, gap.Error))
		}
	}
	if len(forbidden) > 0 {
		notes = append(notes, "You may not read "+words.Join(sets.List(forbidden), "or")+", so this answer does without them.")
	}
	return append(notes, sets.List(failed)...)
}
