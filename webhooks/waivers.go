package webhooks

import (
	"context"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/validation"
)

// auditAnnotations tell the audit log what a policy's mode held back, and what an exception waived. They name
// fields and rules, and never values, which can be secret.
func (a answer) auditAnnotations() map[string]string {
	var annotations map[string]string
	for _, f := range a.findings[:min(len(a.findings), maxCauses)] {
		var key, detail string
		switch e := f.Exception; {
		case e != nil:
			key, detail = "waived", fmt.Sprintf(" by policy %s until %s: %s", e.Policy, e.Expires.UTC().Format(time.RFC3339), oneLine(e.ReasonInOneLine(), longestWarning))
		case f.Rule == validation.RuleAudit:
			key = "would-set"
		case f.Waived != "":
			key = "would-deny"
		default:
			continue
		}
		if annotations == nil {
			annotations = map[string]string{}
		}
		if annotations[key] != "" {
			annotations[key] += "; "
		}
		annotations[key] += oneLine(f.Field, longestWarning) + tag(f) + detail
	}
	return annotations
}

// logWaivers says who would be refused but for a mode or an exception, once for each policy and rule. Few
// clusters keep an audit log, and a metric cannot name anyone.
func (a answer) logWaivers(ctx context.Context, req request, kind string) {
	var log logr.Logger
	var logged sets.Set[[2]string]
	for _, f := range a.findings {
		key := [2]string{f.Policy, f.Rule}
		if f.Waived == "" && f.Exception == nil || logged.Has(key) {
			continue
		}
		if logged == nil {
			logged = sets.New[[2]string]()
			log = ctrllog.FromContext(ctx, "kind", kind, "namespace", req.Namespace, "name", req.Name, "user", req.UserInfo.Username,
				"operation", req.Operation, "dryRun", ptr.Deref(req.DryRun, false))
		}
		logged.Insert(key)
		if at := oneLine(f.Field, longestWarning); f.Exception != nil {
			log.Info("An exception waives an error", "policy", f.Exception.Policy, "rule", f.Rule, "field", at, "expires", f.Exception.Expires.UTC())
		} else {
			log.Info("A request would be refused", "policy", f.Policy, "rule", f.Rule, "field", at, "mode", f.Waived)
		}
	}
}
