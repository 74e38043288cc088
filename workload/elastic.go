package workload

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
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

// Two patterns that each start with fixed text are far quicker than one with a choice.
var torchrunRanges = []*regexp.Regexp{regexp.MustCompile(`PET_NNODES=["']?(\d+):`), regexp.MustCompile(`--nnodes[= ]["']?(\d+):`)}

// ElasticRange returns the kind's own range or else the one that a workload of any kind gives torchrun, or nil.
func (w *Workload) ElasticRange() *Elastic {
	if w.Elastic != nil {
		return w.Elastic
	}
	if !slices.ContainsFunc(w.Roles, mayStateRange) {
		return nil
	}
	if nodes := LaunchSetting(w, torchrunRanges...); nodes > 0 {
		return &Elastic{Min: nodes}
	}
	return nil
}

// mayStateRange says whether a role's launch lines have a digit before a colon. That spares most of them the patterns.
func mayStateRange(role *Role) bool {
	hasRange := func(text string) bool {
		for part := range strings.SplitAfterSeq(text, ":") {
			if before, found := strings.CutSuffix(part, ":"); found && before != strings.TrimRight(before, "0123456789") {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(role.Template.Spec.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Command, hasRange) || slices.ContainsFunc(c.Args, hasRange) ||
			slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return hasRange(v.Value) })
	})
}

// LaunchSetting returns the first number that a pattern captures from how a container is launched, or zero.
func LaunchSetting(w *Workload, patterns ...*regexp.Regexp) int64 {
	for _, role := range w.Roles {
		for i := range role.Template.Spec.Containers {
			line := LaunchLine(&role.Template.Spec.Containers[i])
			for _, pattern := range patterns {
				if match := pattern.FindStringSubmatch(line); match != nil {
					number, _ := strconv.ParseInt(match[1], 10, 32) // Digits that overflow give the largest number.
					return number
				}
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
