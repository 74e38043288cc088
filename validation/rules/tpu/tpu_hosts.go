package tpu

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var tpuHostsRule = validation.Rule{
	ID: "tpu-hosts", Severity: validation.Error, Check: checkTPUHosts,
	Summary: "A group's pods cannot make up their multi-host slice, which then never initialises.",
	Remedy:  "Run one pod for each host: the topology's chips divided by the chips of a host.",
}

// A slice starts only with a process on every host.
func checkTPUHosts(s *validation.Subject) (errs field.ErrorList) {
	for _, m := range sliceMismatches(s) {
		if m.certain {
			errs = append(errs, field.Forbidden(m.path, fmt.Sprintf(
				"a %s slice has %d hosts, and this puts %s on it, so it never initialises; run one pod for each host, or choose another topology",
				m.Topology, m.Hosts(), words.Count(m.pods, "pod"))))
		}
	}
	return errs
}

// sliceMismatch is a number of pods that differs from the number of hosts in their slice.
type sliceMismatch struct {
	tpu.Demand
	pods    int64
	path    *field.Path
	certain bool
}

func sliceMismatches(s *validation.Subject) (mismatches []sliceMismatch) {
	// across counts the pods of one group of each kind, which between them may fill a slice.
	across := map[tpu.Shape]int64{}
	for _, group := range s.Groups {
		if group.Count == 0 && !slices.ContainsFunc(group.Roles, func(role *workload.Role) bool { return role.Most() > 0 }) {
			continue
		}
		for _, demand := range tpu.Demands(group) {
			across[demand.Shape] += demand.Pods
			if m, differs := compareWithHosts(s, demand); differs {
				mismatches = append(mismatches, m)
			}
		}
	}
	for i, m := range mismatches {
		if pods := across[m.Shape]; pods != m.Pods && pods%m.Hosts() == 0 {
			mismatches[i].certain = false
		}
	}
	return mismatches
}

func compareWithHosts(s *validation.Subject, demand tpu.Demand) (m sliceMismatch, differs bool) {
	hosts, sizes := demand.Hosts(), hostSizes(demand.Shape)
	known := tpu.GenerationOf(demand.Accelerator) != nil && !demand.Dynamic
	if hosts < 2 || known && !slices.Contains(sizes, demand.PodChips) || s.Demands().Subgroups.Problem() != "" {
		return m, false // Other rules report a bad topology, number of chips or subgroup.
	}
	m = sliceMismatch{Demand: demand, pods: demand.Pods, path: demand.Roles[len(demand.Roles)-1].CountPath.Field()}
	if subgroups := s.Demands().Subgroups; subgroups != nil && s.SubgroupSize <= demand.Pods {
		m.pods, m.path = s.SubgroupSize, subgroups.Path
	}
	// A whole multiple may be several slices, and a topology that also comes as one host may have room to spare.
	m.certain = demand.Roles[0].Total() > 0 && len(sizes) == 1 && m.pods%hosts != 0 && !slices.ContainsFunc(demand.Roles, arrangesOwnProcesses)
	return m, m.pods != hosts
}

// processVariables tell libtpu of another layout than one process on each host of the slice.
var processVariables = []string{
	tpu.EnvWorkerHostnames, tpu.EnvProcessAddresses, "TPU_PROCESS_BOUNDS", "TPU_HOST_BOUNDS",
	"TPU_CHIPS_PER_PROCESS_BOUNDS", "TPU_CHIPS_PER_HOST_BOUNDS", "TPU_VISIBLE_CHIPS", "TPU_VISIBLE_DEVICES",
}

// arrangesOwnProcesses says whether the template may set any of those: as a variable, in a script, or through envFrom.
func arrangesOwnProcesses(role *workload.Role) bool {
	assigns := func(word string) bool {
		return slices.ContainsFunc(processVariables, func(name string) bool { return strings.Contains(word, name+"=") })
	}
	return slices.ContainsFunc(role.Template.Spec.Containers, func(c corev1.Container) bool {
		return podspec.Sets(&c, processVariables...) || tpu.HasChips(c) && podspec.MayImport(&c, processVariables...) ||
			slices.ContainsFunc(c.Command, assigns) || slices.ContainsFunc(c.Args, assigns)
	})
}
