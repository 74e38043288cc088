package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	volcano "volcano.sh/apis/pkg/apis/batch/v1alpha1"
	bus "volcano.sh/apis/pkg/apis/bus/v1alpha1"

	"github.com/muster-dev/muster/workload/constraint"
)

// The events and actions that Volcano's webhook lets a user name.
var (
	volcanoEvents = []bus.Event{
		bus.AnyEvent, bus.PodFailedEvent, bus.PodEvictedEvent, bus.PodPendingEvent, bus.JobUnknownEvent,
		bus.TaskCompletedEvent, bus.TaskFailedEvent, bus.JobUpdatedEvent,
	}
	volcanoActions = []bus.Action{
		bus.AbortJobAction, bus.RestartJobAction, bus.RestartTaskAction, bus.RestartPodAction, bus.RestartPartitionAction,
		bus.TerminateJobAction, bus.CompleteJobAction, bus.ResumeJobAction,
	}
)

func awaitsCompletion(policy volcano.LifecyclePolicy) bool {
	return handles(policy, bus.TaskCompletedEvent)
}

// policies states the lifecycle policies of the job, or of one task.
func (c volcanoConstraints) policies(parent *field.Path, policies []volcano.LifecyclePolicy) {
	var events, exitCodes []constraint.Text
	for i, policy := range policies {
		path := parent.Child("policies").Index(i)
		switch own := c.events(path, policy); {
		case len(own) == 0 && policy.ExitCode == nil:
			c.need(path.Child("event"), "say when to act, with an event or an exitCode")
		case policy.ExitCode == nil:
			events = append(events, own...)
			choose(c.constraints, path.Child("action"), &policy.Action, volcanoActions...)
			if policy.Timeout == nil && handles(policy, bus.PodPendingEvent) {
				c.doubt(path.Child("timeout"), "PodPending has no effect without a timeout; set how long a pod may be pending")
			}
		case len(own) > 0:
			c.forbid(path.Child("exitCode"), "a policy acts on events or on an exit code; make two of it")
		case *policy.ExitCode == 0:
			c.forbid(path.Child("exitCode"), "0 is no failure; use the event TaskCompleted")
		default:
			exitCodes = append(exitCodes, constraint.Text{Path: path.Child("exitCode"), Value: itoa(int64(*policy.ExitCode))})
			expect(c.constraints, path.Child("action"), &policy.Action, "nothing is done", volcanoActions...)
		}
	}
	c.Distinct = append(c.Distinct, events, exitCodes)
	isAny := func(event constraint.Text) bool { return event.Value == string(bus.AnyEvent) }
	if i := slices.IndexFunc(events, isAny); i >= 0 && slices.ContainsFunc(events, func(event constraint.Text) bool { return !isAny(event) }) {
		c.forbid(events[i].Path, "* stands for every event, so the list may name no other; remove one or the other")
	}
}

// events states a policy's events, and returns each once.
func (c volcanoConstraints) events(path *field.Path, policy volcano.LifecyclePolicy) (events []constraint.Text) {
	seen := map[bus.Event]bool{}
	add := func(path *field.Path, event bus.Event) {
		if !seen[event] {
			seen[event], events = true, append(events, constraint.Text{Path: path, Value: string(event)})
			choose(c.constraints, path, &event, volcanoEvents...)
		}
	}
	for i, event := range policy.Events {
		add(path.Child("events").Index(i), event)
	}
	if policy.Event != "" {
		add(path.Child("event"), policy.Event)
	}
	return events
}

// dependencies states that tasks wait only for other tasks, each once, and not in a circle.
func (c volcanoConstraints) dependencies() {
	for i := range c.spec.Tasks {
		dependsOn, path := c.spec.Tasks[i].DependsOn, specField.Child("tasks").Index(i).Child("dependsOn")
		if dependsOn == nil {
			continue
		}
		var awaited []constraint.Text
		for j, name := range dependsOn.Name {
			awaited = append(awaited, constraint.Text{Path: path.Child("name").Index(j), Value: name})
			c.refer(awaited[j].Path, name, "a task", c.tasks)
		}
		c.Distinct = append(c.Distinct, awaited)
		expect(c.constraints, path.Child("iteration"), unlessEmpty(dependsOn.Iteration), "it waits for all", volcano.IterationAny, volcano.IterationAll)
	}
	if i := c.taskInCircle(); i >= 0 {
		c.forbid(specField.Child("tasks").Index(i).Child("dependsOn"), "this task ends up waiting for itself, and never starts; break the circle")
	}
}

// taskInCircle returns the position of a task that depends on itself, or -1.
func (c volcanoConstraints) taskInCircle() int {
	positions := make(map[string]int, len(c.tasks))
	for i, name := range c.tasks {
		positions[name] = i
	}
	entered, left := make([]bool, len(c.tasks)), make([]bool, len(c.tasks))
	var search func(names []string) int
	search = func(names []string) int {
		for _, name := range names {
			i, known := positions[name]
			if !known || left[i] || c.spec.Tasks[i].DependsOn == nil {
				continue
			}
			if entered[i] {
				return i
			}
			entered[i] = true
			if found := search(c.spec.Tasks[i].DependsOn.Name); found >= 0 {
				return found
			}
			left[i] = true
		}
		return -1
	}
	return search(c.tasks)
}
