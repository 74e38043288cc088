package launcher

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/validation"
)

var rankRule = validation.Rule{
	ID: "launcher-rank", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachLaunch(checkRank),
	Summary: "Two pods of one run have the same node rank, or a rank is not below the node count.",
	Remedy:  "Number the pods from 0, with a variable such as `$(JOB_COMPLETION_INDEX)`.",
}

const completionIndex = "JOB_COMPLETION_INDEX"

func checkRank(s *validation.Subject, l *runs.Launch) *field.Error {
	rank, nodes := l.NodeRank, l.MaxNodes
	if !nodes.Known() {
		return nil
	}
	if !rank.Known() {
		return checkMissingIndex(l)
	}
	beyond := rank.Value >= nodes.Value
	repeated := nodes.Value > 1 && slices.ContainsFunc(l.EarlierPeers(), func(peer *runs.Launch) bool { return peer.NodeRank.Is(rank.Value) })
	switch {
	case !beyond && !repeated, checkNodes(s, l) != nil:
		return nil //nolint:nilerr // A wrong count explains either, and launcher-nodes reports it.
	case beyond:
		return remark(l, rank, "%s in one pod, but %s, so ranks end at %d; count the ranks from 0, or raise the node count",
			stated(rank), stated(nodes), nodes.Value-1)
	}
	return remark(l, rank, "%s in several pods, so the %d nodes never all meet; %s", stated(rank), nodes.Value, rankRemedy(l))
}

// checkMissingIndex finds a rank that is taken from the index of a Job that has none.
func checkMissingIndex(l *runs.Launch) *field.Error {
	role, rank := l.At.Role, l.NodeRank
	if role.Job == nil || role.Job.Indexed || role.Pods < 2 || l.MaxNodes.Value < 2 || rank.Origin == (word.Origin{}) {
		return nil
	}
	if strings.Contains(l.FieldOf(rank.From), batchv1.JobCompletionIndexAnnotation) || !l.Declares(completionIndex) && podspec.Mentions(l.Template, completionIndex) {
		return remark(l, rank, "%s needs the pod's index, which none of the %d pods has; set completionMode to Indexed", rank.Name, role.Pods)
	}
	return nil
}

// rankRemedy names a variable that tells the pods of the whole run apart, if the pod has one.
func rankRemedy(l *runs.Launch) string {
	role := l.At.Role
	if role.Indexes == 0 {
		return "make the Job Indexed, and use $(JOB_COMPLETION_INDEX)"
	}
	for _, name := range []string{peers.EnvTorchRank, "LWS_WORKER_INDEX", completionIndex} {
		value, _ := l.Lookup(name)
		if l.Declares(name) && value.From != l.NodeRank.From && role.Group.Size() == int64(l.MaxNodes.Value) {
			return "set it to $(" + name + ")"
		}
	}
	return "give each pod its own, from 0"
}
