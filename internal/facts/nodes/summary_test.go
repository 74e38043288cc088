package nodes_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/facts/nodes"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is parsed later, and wins.
	os.Exit(m.Run())
}

var (
	keys   = rapid.SampledFrom([]string{"zone", "rack", corev1.LabelHostname, "unused"})
	values = rapid.SampledFrom([]string{"", "1", "2", "10", "n001", "n002", "n070"})
)

// drawNodes returns them in the order of their names, which is the order of a summary's bits.
func drawNodes(t *rapid.T) ([]*corev1.Node, *nodes.Summary) {
	var whole []*corev1.Node
	var trimmed []*nodes.Node
	for i := range rapid.SampledFrom([]int{1, 5, 64, 100}).Draw(t, "nodes") {
		name := fmt.Sprintf("n%03d", i)
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: rapid.MapOf(rapid.SampledFrom([]string{"zone", "rack"}), values).Draw(t, "labels")}}
		node.Labels[corev1.LabelHostname] = name
		node.Status.Allocatable = corev1.ResourceList{"cpu": *resource.NewQuantity(rapid.Int64Range(1, 8).Draw(t, "cpu"), resource.DecimalSI)}
		whole, trimmed = append(whole, node), append(trimmed, nodes.Trim(node))
	}
	return whole, nodes.Summarize(trimmed)
}

func drawSelection(t *rapid.T) corev1.PodSpec {
	operators := rapid.SampledFrom([]corev1.NodeSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"})
	requirements := func(keys *rapid.Generator[string], most int) *rapid.Generator[[]corev1.NodeSelectorRequirement] {
		return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) corev1.NodeSelectorRequirement {
			return corev1.NodeSelectorRequirement{Key: keys.Draw(t, "key"), Operator: operators.Draw(t, "operator"), Values: rapid.SliceOfN(values, 0, 2).Draw(t, "values")}
		}), 0, most)
	}
	terms := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) corev1.NodeSelectorTerm {
		return corev1.NodeSelectorTerm{
			MatchExpressions: requirements(keys, 2).Draw(t, "expressions"),
			MatchFields:      requirements(rapid.Just("metadata.name"), 1).Draw(t, "fields"),
		}
	}), 0, 3).Draw(t, "terms")
	spec := corev1.PodSpec{NodeSelector: rapid.MapOfN(keys, values, 0, 1).Draw(t, "selector")}
	if len(terms) > 0 {
		spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: terms}}}
	}
	return spec
}

func TestMatchingAgreesWithTheSchedulerOnEveryNode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, summary := drawNodes(t)
		for range 20 {
			pod := &corev1.Pod{Spec: drawSelection(t)}
			matching, affinity := summary.Matching(&pod.Spec), nodeaffinity.GetRequiredNodeAffinity(pod)
			for i, node := range whole {
				if want, _ := affinity.Match(node); matching.Test(uint(i)) != want {
					t.Fatalf("the scheduler says %t of %v", want, node.Labels)
				}
			}
		}
	})
}

func TestRoomAgreesWithAVisitToEveryNode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, summary := drawNodes(t)
		key, cpus := keys.Draw(t, "key"), rapid.Int64Range(1, 5).Draw(t, "cpus")
		need := nodes.Need{
			Pods: float64(rapid.IntRange(1, 12).Draw(t, "pods")), Size: nodes.Amounts{"cpu": float64(cpus * 1000)},
			Among: summary.Labelled(keys.Draw(t, "among")), Alone: rapid.Bool().Draw(t, "alone"),
		}
		groups := nodes.Groups{Key: key, Count: float64(rapid.IntRange(1, 20).Draw(t, "groups")), Exclusive: rapid.Bool().Draw(t, "exclusive"), Needs: []nodes.Need{need}}
		atMostOne := func(limited bool, n float64) float64 {
			if limited {
				return min(n, 1)
			}
			return n
		}

		var total, largest, held float64
		domains := map[string]float64{}
		for i, node := range whole {
			if need.Among.Test(uint(i)) {
				room := atMostOne(need.Alone, float64(node.Status.Allocatable.Cpu().Value()/cpus))
				total += room
				if value, found := node.Labels[key]; found {
					domains[value] += room
				}
			}
		}
		for _, room := range domains {
			largest, held = max(largest, room), held+atMostOne(groups.Exclusive, math.Floor(room/need.Pods))
		}
		want := [3]float64{total, largest, min(held, groups.Count)}
		if got := [3]float64{summary.Room(need), summary.DomainRoom(key, need), summary.GroupRoom(groups)}; got != want {
			t.Fatalf("room in all, in a domain and for groups is %v, want %v", got, want)
		}
	})
}

func TestNodesThatHaveNotReportedTheirSizeAreNoNodes(t *testing.T) {
	if summary := nodes.Summarize([]*nodes.Node{nodes.Trim(&corev1.Node{})}); summary != nil {
		t.Errorf("got a summary with the shapes %v", summary.Shapes(summary.Matching(&corev1.PodSpec{})))
	}
}

func TestMachinesOfOneTypeShareAShape(t *testing.T) {
	var trimmed []*nodes.Node
	for i := range int64(100) {
		node := &corev1.Node{Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{"memory": *resource.NewQuantity(64<<30+i*4096, resource.BinarySI)}}}
		node.Spec.Taints = []corev1.Taint{{Key: "ToBeDeletedByClusterAutoscaler", Value: fmt.Sprint(i), Effect: corev1.TaintEffectNoSchedule}}
		trimmed = append(trimmed, nodes.Trim(node))
	}
	summary := nodes.Summarize(trimmed)
	if shapes := summary.Shapes(summary.Matching(&corev1.PodSpec{})); len(shapes) != 1 || shapes[0].Allocatable["memory"] != 64<<30+99*4096 {
		t.Errorf("got %v, want one shape with the most memory", shapes)
	}
}
