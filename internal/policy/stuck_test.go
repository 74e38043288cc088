package policy_test

import (
	"testing"
	"time"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestStuck(t *testing.T) {
	const suspend = "stuck: {action: Suspend}"
	for name, test := range map[string]struct {
		specs []string
		want  policy.Stuck
	}{
		"no policy":                         {nil, policy.Stuck{After: 5 * time.Minute}},
		"field by field":                    {[]string{"stuck: {after: 1h}", suspend}, policy.Stuck{After: time.Hour, SuspendedBy: "b", Enforced: true}},
		"the first action wins":             {[]string{"stuck: {action: Report}", suspend}, policy.Stuck{After: 5 * time.Minute}},
		"Warn only reports":                 {[]string{"{mode: Warn, " + suspend + "}", "{}"}, policy.Stuck{After: 5 * time.Minute, SuspendedBy: "a"}},
		"Audit only reports":                {[]string{"{mode: Audit, " + suspend + "}"}, policy.Stuck{After: 5 * time.Minute, SuspendedBy: "a"}},
		"Audit has no say beside Enforce":   {[]string{"{mode: Audit, stuck: {after: 1s, action: Suspend}}", "{}"}, policy.Stuck{After: 5 * time.Minute}},
		"Warn does not hasten a suspension": {[]string{"{mode: Warn, stuck: {after: 1s}}", suspend}, policy.Stuck{After: 5 * time.Minute, SuspendedBy: "b", Enforced: true}},
	} {
		if got := build.Policies(test.specs...).Select(policy.Target{}).Stuck(); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestBadStuckSettingsAreNamed(t *testing.T) {
	for spec, field := range map[string]string{
		"stuck: {after: 1s, action: Suspend}":        "",
		"stuck: {after: 0s}":                         "spec.stuck.after",
		"stuck: {after: -5m}":                        "spec.stuck.after",
		"stuck: {action: Delete}":                    "spec.stuck.action",
		"{match: {workloadSelector: {}}, stuck: {}}": "spec.stuck",
	} {
		errs := admission.Builtin().CheckPolicy(build.Policy("p", spec))
		if field == "" && len(errs) > 0 || field != "" && (len(errs) != 1 || errs[0].Field != field) {
			t.Errorf("%s: got %v, want an error at %q", spec, errs, field)
		}
	}
}
