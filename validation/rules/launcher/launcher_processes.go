package launcher

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// Fewer processes than GPUs are no fault: one may drive several.
var processesRule = validation.Rule{
	ID: "launcher-processes", Severity: validation.Warning, Symptoms: validation.Crashes, Check: checkProcesses,
	Summary: "A pod starts more processes than it has GPUs, or accelerate is given one pod's count as the total.",
	Remedy:  "Start one process for each GPU.",
}

func checkProcesses(s *validation.Subject) field.ErrorList {
	return validation.FirstPerField(append(eachLaunch(checkLaunchProcesses)(s), validation.EachTemplate(checkProcessesField)(s)...))
}

func checkLaunchProcesses(s *validation.Subject, l *runs.Launch) *field.Error {
	if l.Launcher == launcher.VLLM || l.Launcher == launcher.SGLang || l.Oversubscribe.Is(true) || fitsLimits(l) || usesMPS(l.Template) {
		return nil
	}
	if file := hostfileOf(s, l); file != nil {
		return checkRemoteProcesses(s, l, file)
	}
	gpus, _ := wholeGPUs(l.Pod, l.Spec)
	each, total, nodes := l.ProcessesPerNode, l.Processes, int64(l.MaxNodes.Value)
	if l.Launcher == launcher.Accelerate && total.Known() && nodes > 1 {
		return checkTotal(l, nodes, gpus)
	}
	if total.Known() && isOnlyPod(s, l) && (l.Launcher == launcher.Accelerate || l.Hostfile.Is("") && l.Hosts.Is("")) {
		each = total
	}
	// The processes of a launch with hosts of its own may start anywhere.
	elsewhere := l.Remote.Is(true) && (l.Hostfile.State != launcher.Default || !l.Hosts.Is("") || l.Launcher == launcher.MPIRun && !isOnlyPod(s, l))
	if gpus == 0 || int64(each.Value) <= gpus || elsewhere {
		return nil
	}
	if added(l, each) && s.Processes != nil {
		return tooManyProcesses(*s.Processes, l.At.Role, gpus)
	}
	return remark(l, each, "%s, but the container has %s, so some processes find none; set it to %d, or ask for more GPUs", stated(each), words.Count(gpus, "GPU"), gpus)
}

// fitsLimits settles the usual launch without a search for shared GPUs.
func fitsLimits(l *runs.Launch) bool {
	return l.Launcher == launcher.Torchrun && int64(l.ProcessesPerNode.Value) <= podspec.GPUs(l.Spec)
}

func isOnlyPod(s *validation.Subject, l *runs.Launch) bool {
	return len(s.Roles) == 1 && l.At.Role.Pods == 1
}

// checkTotal is for a launcher that divides the processes among the nodes.
func checkTotal(l *runs.Launch, nodes, gpus int64) *field.Error {
	switch total := int64(l.Processes.Value); {
	case total < nodes:
		return remark(l, l.Processes, "%s, fewer than the %d machines, but it counts the processes of all; set it to %d", stated(l.Processes), nodes, nodes*max(gpus, 1))
	case gpus > 0 && (total/nodes > gpus || total == gpus):
		return remark(l, l.Processes, "%s, but it counts the processes of all %d machines, which have %d GPUs; set it to %d", stated(l.Processes), nodes, nodes*gpus, nodes*gpus)
	}
	return nil
}

func checkRemoteProcesses(s *validation.Subject, l *runs.Launch, file *workload.Hostfile) *field.Error {
	worker := file.Roles[len(file.Roles)-1]
	gpus, _ := podGPUs(s.FinalPod(worker).Pod)
	each, total := l.ProcessesPerNode, l.Processes
	switch all := gpus * file.Hosts(); {
	case gpus == 0 || checkSlots(s, l) != nil:
	case l.Launcher == launcher.MPIRun && int64(total.Value) > all:
		return remark(l, total, "%s, but the workers have %s, so some processes find none; set it to %d, or ask for more GPUs", stated(total), words.Count(all, "GPU"), all)
	case int64(each.Value) > gpus && !added(l, each):
		return remark(l, each, "%s, but a worker has %s, so some processes find none; set it to %d, or ask for more GPUs", stated(each), words.Count(gpus, "GPU"), gpus)
	case file.Slots.Count > gpus && fillsSlots(l):
		return tooManyProcesses(file.Slots, worker, gpus)
	}
	return nil //nolint:nilerr // launcher-slots reports that one.
}

// fillsSlots says that a launcher is given no count, and no mapping that implies one.
func fillsSlots(l *runs.Launch) bool {
	absent, each := word.Origin{}, l.ProcessesPerNode
	return l.Processes.Origin == absent && (each.Origin == absent || added(l, each)) &&
		(l.Launcher != launcher.MPIRun || l.Oversubscribe.Known()) && !words.AnyIn(strings.ToLower(podspec.Text(l.Template)), "ppr:", "persocket", ":pe=", "cpus-per")
}

// checkProcessesField judges the kind's own field where the launcher is out of sight, in the image.
func checkProcessesField(s *validation.Subject, role *workload.Role) field.ErrorList {
	if s.Processes == nil || slices.ContainsFunc(s.Launches(), func(l *runs.Launch) bool { return l.At.Role == role }) {
		return nil
	}
	for _, c := range s.ContainersAt(role.Last()) {
		if gpus, _ := wholeGPUs(c.Pod, c.Spec); !c.Init && gpus > 0 && s.Processes.Count > gpus && !podspec.Mentions(c.Template, "--nproc") {
			return field.ErrorList{tooManyProcesses(*s.Processes, role, gpus)}
		}
	}
	return nil
}

func tooManyProcesses(processes workload.Processes, role *workload.Role, gpus int64) *field.Error {
	return validation.Remark(processes.Path.Field(), "%d processes start in each %s pod, which has %s, so some find none; set this to %d, or ask for more GPUs",
		processes.Count, validation.Excerpt(role.Name), words.Count(gpus, "GPU"), gpus)
}
