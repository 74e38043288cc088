package launcher

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

var parallelismRule = validation.Rule{
	ID: "launcher-parallelism", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachLaunch(checkParallelism),
	Summary: "The parallel sizes of vLLM or SGLang need more GPUs than the group has, or cannot be divided among its nodes.",
	Remedy:  "Make the product of the tensor, pipeline and data sizes equal to the group's GPUs.",
}

func checkParallelism(s *validation.Subject, l *runs.Launch) *field.Error {
	if l.Launcher != launcher.VLLM && l.Launcher != launcher.SGLang || l.Backend.Is("external_launcher") {
		return nil
	}
	needed, nodes := l.Processes, l.MaxNodes.Value
	switch {
	case nodes > 1 && l.DataParallel.Value > 1 && l.DataParallelAttention.Is(false):
		return remark(l, l.DataParallel, "%s on %d nodes, which SGLang refuses; add --enable-dp-attention, or set it to 1", stated(l.DataParallel), nodes)
	case nodes > 1 && needed.Known() && needed.Value%nodes != 0:
		return remark(l, needed, "%d nodes cannot share %s (%s) evenly; change the sizes, or %s", nodes, words.Count(needed.Value, "GPU"), sizes(l), l.MaxNodes.Name)
	case !needed.Known(): // A size that is out of sight can only add to these two.
		if needed = l.TensorParallel; !needed.Known() {
			return nil
		}
		needed.Value = int(min(int64(needed.Value)*int64(max(l.PipelineParallel.Value, 1)), math.MaxInt32))
	}
	if gpus, holder := reachableGPUs(s, l); gpus > 0 && int64(needed.Value) > gpus {
		return remark(l, needed, "%s needs %d GPUs (%s), but %s %d; lower the sizes, or add GPUs", l.Launcher, needed.Value, sizes(l), holder, gpus)
	}
	return nil
}

// sizes gives "tensor 8 × pipeline 2".
func sizes(l *runs.Launch) string {
	parts := []string{fmt.Sprint("tensor ", l.TensorParallel.Value)}
	add := func(name string, size launcher.Setting[int]) {
		if size.Value > 1 {
			parts = append(parts, fmt.Sprint(name, " ", size.Value))
		}
	}
	add("pipeline", l.PipelineParallel)
	add("context", l.ContextParallel)
	if l.Processes.Known() && !l.DataParallelAttention.Is(true) {
		add("data", l.DataParallel)
	}
	return strings.Join(parts, " × ")
}

// reachableGPUs returns the most GPUs that a server can use, or 0 if that is unknown, and says who has them.
func reachableGPUs(s *validation.Subject, l *runs.Launch) (gpus int64, holder string) {
	own, _ := wholeGPUs(l.Pod, l.Spec)
	switch nodes := int64(l.MaxNodes.Value); {
	case nodes > 1:
		return own * nodes, fmt.Sprintf("%d nodes like this one have", nodes)
	case nodes == 1, !l.Remote.Known() && (l.Backend.Is("mp") || l.Backend.Is("") && !mayRunRay(s)):
		return own, "on one node it has"
	case l.Remote.Is(false):
		return 0, ""
	case isOnlyPod(s, l) && (l.At.Role.Group.MayBeShards || l.Declares("RAY_ADDRESS")): // Ray's other nodes may be another workload.
		return 0, ""
	}
	return groupGPUs(s, l), "the group has"
}

// mayRunRay says whether any container names Ray, or runs something that is out of sight.
func mayRunRay(s *validation.Subject) bool {
	for _, role := range s.Roles {
		for container := range podspec.Containers(&role.Template.Spec) {
			if words.AnyIn(podspec.Text(container), "ray", "RAY_", ".sh") || len(container.Command)+len(container.Args) == 0 && len(s.Roles) > 1 {
				return true
			}
		}
	}
	return false
}

func groupGPUs(s *validation.Subject, l *runs.Launch) (total int64) {
	for _, role := range s.Roles {
		if role.Total() == 0 || !runs.Concurrent(role, l.At.Role) {
			continue
		}
		gpus, known := podGPUs(s.FinalPod(role).Pod)
		if !known {
			return 0
		}
		pods := role.Pods
		if role.Group.SharesStage {
			pods = role.Total()
		}
		total += min(gpus, math.MaxInt16) * min(pods, math.MaxInt32)
	}
	return total
}
