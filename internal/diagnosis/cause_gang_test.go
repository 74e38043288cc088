package diagnosis

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
)

func TestOnlyAGangThatNobodyAskedForGetsTheWayOut(t *testing.T) {
	const noRoom, short = "resource gap: map[]", "cannot find enough sibling pods"
	for name, test := range map[string]struct {
		schedulerMessage, asked, musters string
		want                             bool
	}{
		"no room":           {schedulerMessage: noRoom, musters: "crew", want: true},
		"short of members":  {schedulerMessage: short, musters: "crew", want: true},
		"asked for":         {schedulerMessage: noRoom, musters: "crew", asked: "true"},
		"an operator's own": {schedulerMessage: noRoom},
	} {
		s := newScene(twoGroups)
		s.Workload.Meta.Annotations = map[string]string{api.AnnotationGang: test.asked}
		s.eachPod(refused(test.schedulerMessage))
		s.eachPod(func(p *corev1.Pod) {
			p.Labels["scheduling.x-k8s.io/pod-group"], p.Labels[api.LabelPodGroup] = "crew", test.musters
		})
		if remedy := Diagnose(&s.Snapshot).Causes[0].Remedy; strings.Contains(remedy, `muster.dev/gang: "false"`) != test.want {
			t.Errorf("%s: the remedy is %q", name, remedy)
		}
	}
}
