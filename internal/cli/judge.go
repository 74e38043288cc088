package cli

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// candidate is a document that holds a workload.
type candidate struct {
	*manifest.Document
	kind *workload.Kind
	// namespace is the one that the workload would be created in.
	namespace string
	admitter  *admission.Admitter
	// audits says that a workload from a cluster is judged as it is, and not as if it were created anew.
	audits bool
}

// judge does what the API server and the webhooks would. The outcome is empty for a malformed workload.
func (c candidate) judge() (report.Result, admission.Outcome) {
	object := c.kind.NewObject()
	faults := c.Decode(object)
	if len(faults.Malformed) > 0 {
		return c.result(malformed(faults.Malformed)), admission.Outcome{}
	}
	w := c.kind.Wrap(object, c.asSent())
	w.Meta.Namespace = c.namespace
	if c.kind.Declared {
		if faults = formOfDeclared(w, faults); len(faults.Malformed) > 0 {
			return c.result(malformed(faults.Malformed)), admission.Outcome{}
		}
	}
	outcome, err := c.admit(w)
	if err != nil {
		return c.result(malformed(field.ErrorList{field.InternalError(field.NewPath("spec"), err)})), outcome
	}
	// The form comes first: a misspelled field is often the cause of another finding at the same place.
	return c.result(slices.Concat(
		c.admitter.Report(validation.RuleUnknownField, outcome.Workload, faults.Unknown),
		c.admitter.Report(validation.RuleDuplicateField, outcome.Workload, faults.Duplicate),
		outcome.Findings,
	)), outcome
}

// formOfDeclared judges the parts of a declared kind's object whose form is known: the metadata and the templates.
func formOfDeclared(w *workload.Workload, whole manifest.Faults) manifest.Faults {
	whole.Unknown = slices.DeleteFunc(whole.Unknown, func(err *field.Error) bool { return !strings.HasPrefix(err.Field, "metadata.") })
	for _, role := range w.Roles[:min(len(w.Roles), validation.MostRoles)] {
		if template := w.Written(role.TemplatePath); template.IsObject() {
			part := manifest.DecodePart(role.TemplatePath.Field(), []byte(template.Raw), &corev1.PodTemplateSpec{})
			whole.Malformed, whole.Unknown = append(whole.Malformed, part.Malformed...), append(whole.Unknown, part.Unknown...)
		}
	}
	return whole
}

func (c candidate) result(findings []validation.Finding) report.Result {
	result := resultOf(c.Document, c.namespace, findings)
	result.Kind = c.kind.DisplayName()
	return result
}

func (c candidate) admit(w *workload.Workload) (admission.Outcome, error) {
	if c.audits && w.Meta.UID != "" {
		return c.admitter.Stored(w), nil
	}
	return c.admitter.Offline(w)
}

// asSent returns the workload as the API server hands it to a webhook, with its namespace filled in.
func (c candidate) asSent() []byte {
	if c.Namespace == c.namespace {
		return c.JSON
	}
	object := jsondoc.New(c.JSON)
	object.Set([]string{"metadata", "namespace"}, jsondoc.Marshal(c.namespace))
	return object.Bytes()
}

// malformed gives findings that no policy can waive, since the API server itself refuses the object.
func malformed(errs field.ErrorList) (findings []validation.Finding) {
	for _, err := range errs {
		message := err.ErrorBody()
		if err.BadValue == (field.OmitValueType{}) {
			message = err.Detail
		}
		findings = append(findings, validation.Finding{Rule: validation.RuleMalformed, Severity: v1alpha1.SeverityError, Field: err.Field, Message: message})
	}
	return findings
}

// resultOf gives each finding its place in the file.
func resultOf(d *manifest.Document, namespace string, findings []validation.Finding) report.Result {
	result := report.Result{Subject: subjectOf(d, namespace)}
	if len(findings) == 0 {
		return result
	}
	layout := d.Layout()
	for _, f := range findings {
		if f.Severity == v1alpha1.SeverityError && layout.Templated(f.Field) {
			f.Message += " (" + manifest.TemplateHint + ")"
		}
		result.Findings = append(result.Findings, findingOf(f, layout.Find(f.Field)))
	}
	return result
}

func findingOf(f validation.Finding, at manifest.Position) report.Finding {
	finding := report.Finding{Rule: f.Rule, Severity: report.Severity(f.Severity), Field: f.Field, Line: at.Line, Column: at.Column, Message: f.Lead() + f.Message}
	if e := f.Exception; e != nil {
		finding.Waiver = &report.Waiver{Policy: e.Policy, Reason: e.Reason, Expires: e.Expires.UTC()}
	} else if f.Waived != "" {
		finding.Waiver = &report.Waiver{Policy: f.Policy, Mode: string(f.Waived)}
	}
	return finding
}
