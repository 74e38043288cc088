package defaulting

import (
	"cmp"
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/workload"
)

// defaultMaxRestarts applies where a workload asks for group restarts and names no limit.
const defaultMaxRestarts = 3

// expressIntent turns the start and restart annotations into the kind's own fields, where it has them.
func (p *planner) expressIntent() {
	if p.intent.LeaderReady {
		p.assign(p.w.Fields.LeaderReady)
	}
	if p.intent.RestartGroup {
		p.assign(p.w.Fields.RestartGroup)
	}
	if limit := p.restartLimit(); limit != nil {
		fillFields(p, "", []workload.Field{*limit}, cmp.Or(p.intent.MaxRestarts, new(int32(defaultMaxRestarts))))
	}
}

// restartLimit returns the field that the restart annotations decide, if any.
func (p *planner) restartLimit() *workload.Field {
	if p.intent.RestartGroup || p.intent.MaxRestarts != nil {
		return p.w.Fields.MaxRestarts
	}
	return nil
}

func (p *planner) assign(assignments []workload.Assignment) {
	for _, a := range assignments {
		if !a.Settled {
			p.fill(change{path: a.Path, value: a.Value, serverDefault: a.ServerDefault, reshapes: true})
		}
	}
}

func (p *planner) fillJob() {
	job := &p.defaults.Job
	// In some kinds the two are one field.
	if limit := p.restartLimit(); limit == nil || !slices.ContainsFunc(p.w.Fields.BackoffLimit, func(f workload.Field) bool { return f.Path == limit.Path }) {
		fillFields(p, "job.backoffLimit", p.w.Fields.BackoffLimit, job.BackoffLimit)
	}
	if p.w.Made == nil { // Otherwise the parent has it.
		fillFields(p, deadlineSetting, p.w.Fields.Deadline, job.ActiveDeadlineSeconds)
	}
	if cleanup := p.w.Fields.Cleanup; cleanup != nil && job.CleanPodPolicy != "" {
		p.fillCleanup(job.CleanPodPolicy, "job.cleanPodPolicy")
	}
	if p.w.Run.ObjectMeta != p.w.Meta || !tracked(p.w) { // Nobody tracks a run that is made from a template.
		fillFields(p, "job.ttlSecondsAfterFinished", p.w.Fields.TTL, job.TTLSecondsAfterFinished)
	}
}

// fillCleanup says whether the workload now has the policy, in its own words.
func (p *planner) fillCleanup(policy v1alpha1.CleanPodPolicy, setting string) bool {
	cleanup, value := p.w.Fields.Cleanup, jsondoc.Marshal(policy)
	if cleanup.Switch {
		if policy == v1alpha1.CleanPodPolicyNone {
			return false // Unset means that, and a controller would drop it.
		}
		value = jsondoc.Marshal(true)
	}
	return p.fill(change{path: cleanup.Path, value: value, setting: setting})
}

func fillFields[T int32 | int64](p *planner, setting string, fields []workload.Field, value *T) {
	if value == nil {
		return
	}
	for _, f := range fields {
		fitted := min(int64(max(*value, *value+T(f.Offset))), cmp.Or(f.Max, math.MaxInt64))
		p.fill(change{path: f.Path, value: jsondoc.Marshal(fitted), serverDefault: f.ServerDefault, setting: setting})
	}
}

// indexJobs gives an index to the pods of a Job that need to know their peers.
func (p *planner) indexJobs() {
	for _, role := range p.roles() {
		if !peers.Needed(p.w, role.Group, p.intent) || !peers.Indexable(role) {
			continue
		}
		mode := change{path: role.Job.Path.Child("completionMode"), value: jsondoc.Marshal(batchv1.IndexedCompletion), reshapes: true}
		if role.Job.Defaulted {
			mode.serverDefault = jsondoc.Marshal(batchv1.NonIndexedCompletion)
		}
		if p.fill(mode) {
			p.fill(change{path: role.Job.Path.Child("completions"), value: jsondoc.Marshal(role.Pods)})
		}
	}
}
