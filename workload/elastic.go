package workload

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Elastic is the range of pods with which a workload's processes agree to run.
type Elastic struct {
	// Min and Max have the controller's defaults.
	Min, Max int64
	// Path is the kind's own field for the range, and MinPath and MaxPath those that the bounds come from.
	// Where there is no such field they are nil, and only Min is known.
	Path, MinPath, MaxPath *Path
	// Binding says that the controller hands the range to the processes.
	Binding bool
	// Autoscaled says that the controller moves the number of pods into the range.
	Autoscaled bool
}

var (
	torchrunRange  = regexp.MustCompile(`(?:--nnodes[= ]|PET_NNODES=)["']?(\d+):`)
	horovodMinimum = regexp.MustCompile(`--min-(?:np|num-proc)[= ]["']?(\d+)`)
)

// elasticPolicy takes a missing bound from the other, and both from the number of workers.
func elasticPolicy(w *Workload, least, most *int32) *Elastic {
	path := specPath.Child("elasticPolicy")
	elastic := &Elastic{Path: path, MinPath: path.Child("minReplicas"), MaxPath: path.Child("maxReplicas")}
	switch {
	case least == nil && most == nil:
		worker := w.Role("worker")
		if worker == nil || worker.Pods == 0 {
			return nil
		}
		return &Elastic{Min: worker.Pods, Max: worker.Pods, Path: path, MinPath: path, MaxPath: path}
	case least == nil:
		elastic.MinPath = elastic.MaxPath
	case most == nil:
		elastic.MaxPath = elastic.MinPath
	}
	elastic.Min, elastic.Max = int64(*cmp.Or(least, most)), int64(*cmp.Or(most, least))
	return elastic
}

// elasticTorchrun returns the range that a workload of any kind gives torchrun itself, or nil.
func elasticTorchrun(w *Workload) *Elastic {
	if nodes := launchSetting(w, torchrunRange); nodes > 0 {
		return &Elastic{Min: nodes}
	}
	return nil
}

// elasticHorovod returns the range of a launcher that runs Elastic Horovod, or nil. Horovod counts slots.
func elasticHorovod(w *Workload, slotsPerWorker *int32) *Elastic {
	processes, slots := launchSetting(w, horovodMinimum), int64(max(ptr.Deref(slotsPerWorker, 1), 1))
	if processes == 0 {
		return nil
	}
	return &Elastic{Min: 1 + (processes+slots-1)/slots}
}

// launchSetting returns the first number that a pattern captures from how a container is launched, or zero.
func launchSetting(w *Workload, pattern *regexp.Regexp) int64 {
	for _, role := range w.Roles {
		for i := range role.Template.Spec.Containers {
			if match := pattern.FindStringSubmatch(LaunchLine(&role.Template.Spec.Containers[i])); match != nil {
				number, _ := strconv.ParseInt(match[1], 10, 32) // Digits that overflow give the largest number.
				return number
			}
		}
	}
	return 0
}

// LaunchLine returns a container's variables, command and arguments as one text, for searching.
func LaunchLine(container *corev1.Container) string {
	variables := make([]string, len(container.Env))
	for i, variable := range container.Env {
		variables[i] = variable.Name + "=" + variable.Value
	}
	return strings.Join(slices.Concat(variables, container.Command, container.Args), " ")
}
