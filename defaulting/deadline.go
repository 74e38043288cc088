package defaulting

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

const deadlineSetting = "job.activeDeadlineSeconds"

// endAtDeadline sees to it that a policy's deadline ends the workload, where the kind would let it go on.
// That is a deadline which the policy gave, or any under its limit.
func (p *planner) endAtDeadline(limit int64) {
	var setting string
	if slices.ContainsFunc(p.w.Fields.Deadline, p.gaveDeadline) {
		setting = deadlineSetting
	}
	if p.firstFormat() || setting == "" && limit == 0 {
		return
	}
	if cleanup := p.w.Fields.Cleanup; cleanup != nil && cleanup.StopsWork {
		stops := p.fillCleanup(v1alpha1.CleanPodPolicyRunning, setting)
		if !stops && limit == 0 && (cleanup.Switch || p.document.Holds(cleanup.Path.Steps(), jsondoc.Marshal(v1alpha1.CleanPodPolicyNone))) {
			p.skip(cleanup.Path, deadlineSetting, gjson.ParseBytes(p.document.Get(cleanup.Path.Steps())).String()+" lets the pods work on after it")
		}
	}
	if retry := p.w.Fields.Retry; retry != nil && (len(retry.Renewals) > 0 || p.intent.RestartGroup || p.intent.MaxRestarts != nil) {
		p.stopRenewals(limit, setting)
	}
}

func (p *planner) gaveDeadline(deadline workload.Field) bool {
	return slices.ContainsFunc(p.additions, func(a plan.Addition) bool { return a.Setting == deadlineSetting && a.Field == deadline.Path.String() })
}

// stopRenewals leaves alone a deadline of the user's own that stays within the limit through all its renewals.
func (p *planner) stopRenewals(limit int64, setting string) {
	p.reshaped = true // The deadlines and the number of restarts may be additions.
	p.refresh()
	retry := p.w.Fields.Retry
	var roles []string
	for _, renewal := range retry.Renewals {
		if p.gaveDeadline(renewal.Deadline) || limit > 0 && renewal.Outlasts(limit) {
			roles = append(roles, renewal.Role)
		}
	}
	if len(roles) == 0 {
		return
	}
	if len(roles) == len(retry.Renewals) {
		roles = nil
	}
	if !p.fill(change{path: retry.Path, value: retry.Ending(roles), setting: setting}) && setting != "" {
		p.skip(retry.Path, deadlineSetting, "each restart renews it; start these rules with one that fails on DeadlineExceeded")
	}
}
