package launcher

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

var nodesRule = validation.Rule{
	ID: "launcher-nodes", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachLaunch(checkNodes),
	Summary: "A launcher waits for more nodes than there are pods, or admits fewer than come to it.",
	Remedy:  "Set the node count, such as `--nnodes`, to the number of pods that run at once.",
}

func checkNodes(s *validation.Subject, l *runs.Launch) *field.Error {
	least, most := l.MinNodes, l.MaxNodes
	if !least.Known() || !most.Known() || added(l, least) || s.Elastic != nil && s.Elastic.Autoscaled {
		return nil
	}
	if file := hostfileOf(s, l); file != nil && int64(least.Value) > file.Hosts() {
		return remark(l, least, "%s, but the hostfile lists only %s; set it to %d, or add pods", statedNodes(l), words.Count(file.Hosts(), "pod"), file.Hosts())
	}
	if !l.Remote.Is(false) {
		return nil
	}
	if pods := l.MostNodes(); int64(least.Value) > pods && !l.MayHaveOutsiders() {
		return remark(l, least, "%s, but only %s can join, so %s waits for the rest; set it to %d, or run %d pods at once",
			statedNodes(l), words.Count(pods, "pod"), l.Launcher, pods, least.Value)
	}
	if pods := l.LeastNodes(); pods > int64(most.Value) && pods > 1 {
		other := "run fewer pods"
		if l.At.Role.Group.Size() == int64(most.Value) {
			other = "give each replica its own address"
		}
		return remark(l, most, "%s, but %d pods meet at one address, and cannot be one run; set it to %d, or %s", statedNodes(l), pods, pods, other)
	}
	return nil
}

func statedNodes(l *runs.Launch) string {
	if l.MinNodes.Value == l.MaxNodes.Value {
		return stated(l.MinNodes)
	}
	return fmt.Sprintf("%s is %d:%d", l.MinNodes.Name, l.MinNodes.Value, l.MaxNodes.Value)
}
