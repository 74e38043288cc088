package gang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// Shards says whether the manifest shows that a group's pods work apart, and nobody has asked for a gang of
// them. They must not wait for each other: there may never be room for all.
func Shards(w *workload.Workload, group *workload.Group, in intent.Intent) bool {
	return group.SharesStage && !Asked(w, in) && !tpu.MultiHost(group) && (inWaves(group) || isSweep(w, group, in))
}

func inWaves(group *workload.Group) bool {
	return slices.ContainsFunc(group.Roles, (*workload.Role).InWaves)
}

// isSweep says whether a group is many Jobs of one pod each, with nothing to show that they meet anyone.
func isSweep(w *workload.Workload, group *workload.Group, in intent.Intent) bool {
	return group.Size() == 1 && group.Count > 1 && alone(w, group) && !meets(w, group, in)
}

// alone says whether no other group starts with this one, or is kept running for it or by it.
func alone(w *workload.Workload, group *workload.Group) bool {
	return !slices.ContainsFunc(w.Groups, func(other *workload.Group) bool {
		return other != group && other.Size() > 0 && other.Count > 0 &&
			(other.Stage == group.Stage && !inWaves(other) || awaitsReady(group, other) || awaitsReady(other, group))
	})
}

func awaitsReady(group, other *workload.Group) bool {
	return slices.Contains(group.After, workload.Dependency{Role: other.Leader().Name})
}

func meets(w *workload.Workload, group *workload.Group, in intent.Intent) bool {
	role := group.Leader()
	return len(tpu.Demands(group)) > 0 || in.Framework != "" || w.HasCoordinator || hasTopology(role, in) || namesPeer(role)
}

func hasTopology(role *workload.Role, in intent.Intent) bool {
	affinity, annotations := role.Template.Spec.Affinity, role.Template.Annotations
	return in.SameTopology != "" || in.ExclusiveTopology != "" || role.Group.OwnPlacement != "" ||
		annotations[kueue.RequiredTopologyAnnotation] != "" || annotations[kueue.PreferredTopologyAnnotation] != "" ||
		affinity != nil && affinity.PodAffinity != nil && len(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0
}

// peerName finds the end of a host name SET-JOB-REPLICA-0, any other part of which may be a variable. It
// captures JOB's last word.
var peerName = regexp.MustCompile(`-([^\s-]+)-(?:\d+|[$%{][^\s-]*)-0\b`)

func namesPeer(role *workload.Role) bool {
	for _, container := range role.Containers() {
		for _, match := range peerName.FindAllStringSubmatch(workload.LaunchLine(container), -1) {
			if word := match[1]; strings.HasSuffix("-"+role.Name, "-"+word) || strings.ContainsAny(word, "$%{") {
				return true
			}
		}
	}
	return false
}
