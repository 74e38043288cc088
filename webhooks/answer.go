package webhooks

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

const (
	// The API server cuts and drops warnings once those of all webhooks pass 4,096 characters. Muster
	// answers twice, and leaves some room for others.
	warningBudget  = 1800
	longestWarning = 256
	maxCauses      = 100
	longestCause   = 1024
)

// answer is a handler's verdict.
type answer struct {
	patch    []jsondoc.Operation
	findings []validation.Finding
	// notice is a warning that no rule stands behind.
	notice string
}

func (a answer) denies() bool {
	return slices.ContainsFunc(a.findings, func(f validation.Finding) bool { return f.Severity == v1alpha1.SeverityError })
}

// lenient returns the answer with its errors as warnings.
func (a answer) lenient() answer {
	a.findings = slices.Clone(a.findings)
	for i := range a.findings {
		a.findings[i].Severity = v1alpha1.SeverityWarning
	}
	return a
}

func (a answer) response(req request, kind string) *admissionv1.AdmissionResponse {
	resp := &admissionv1.AdmissionResponse{UID: req.UID, Allowed: !a.denies(), Warnings: a.warnings(), AuditAnnotations: a.auditAnnotations()}
	if !resp.Allowed {
		resp.Result = a.refusal(req, kind)
	} else if len(a.patch) > 0 {
		resp.Patch, resp.PatchType = jsondoc.MarshalPatch(a.patch), new(admissionv1.PatchTypeJSONPatch)
	}
	return resp
}

// refusal has the shape of the API server's own, which kubectl prints as one fault a line.
func (a answer) refusal(req request, kind string) *metav1.Status {
	details := &metav1.StatusDetails{Group: req.Kind.Group, Kind: kind, Name: req.Name}
	errs := slices.DeleteFunc(slices.Clone(a.findings), func(f validation.Finding) bool { return f.Severity != v1alpha1.SeverityError })
	var faults []string
	for _, f := range errs[:min(len(errs), maxCauses)] {
		cause := metav1.StatusCause{Type: metav1.CauseTypeFieldValueInvalid, Field: oneLine(f.Field, longestCause), Message: oneLine(f.Message, longestCause) + tag(f)}
		details.Causes = append(details.Causes, cause)
		faults = append(faults, cause.Field+": "+cause.Message)
	}
	if more := len(errs) - maxCauses; more > 0 {
		rest := fmt.Sprintf("%d more errors; muster check lists them all", more)
		details.Causes = append(details.Causes, metav1.StatusCause{Type: metav1.CauseTypeTooMany, Field: "spec", Message: rest})
		faults = append(faults, rest)
	}
	return &metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid, Details: details,
		Message: fmt.Sprintf("%s %q is invalid: %s", kind, req.Name, strings.Join(faults, "; ")),
	}
}

// warnings puts waived errors first, and counts what the budget leaves out.
func (a answer) warnings() []string {
	var waived, plain []string
	if a.notice != "" {
		plain = append(plain, oneLine(a.notice, longestWarning))
	}
	for _, f := range a.findings {
		if f.Lead() != "" {
			waived = append(waived, warning(f))
		} else if f.Severity == v1alpha1.SeverityWarning {
			plain = append(plain, warning(f))
		}
	}
	lines, used := slices.Concat(waived, plain), 0
	for i, line := range lines {
		if used += len(line); used > warningBudget {
			return append(lines[:i], fmt.Sprintf("%d more warnings; muster check lists them all", len(lines)-i))
		}
	}
	return lines
}

func warning(f validation.Finding) string {
	return oneLine(f.Lead()+f.Field+": "+f.Message, max(longestWarning-len(tag(f)), longestWarning/2)) + tag(f)
}

func tag(f validation.Finding) string {
	if f.Rule == "" {
		return ""
	}
	return " [" + f.Rule + "]"
}

// oneLine spells out the characters that a terminal would act on, and cuts text to a number of bytes.
func oneLine(text string, limit int) string {
	var line strings.Builder
	for _, r := range text {
		if line.Len() > limit {
			break
		}
		if unicode.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return words.Cut(line.String(), limit)
}
