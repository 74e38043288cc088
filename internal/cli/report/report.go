// Package report prints the outcome of a check for people, scripts, code scanners and GitHub Actions.
package report

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Severity says how much a finding or a notice matters.
type Severity string

// The severities. Only a notice can be a note.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Report is the outcome of one check. Its JSON form is an API, so fields are only ever added.
type Report struct {
	Results []Result `json:"results"`
	Notices []Notice `json:"notices,omitempty"`
	Summary Summary  `json:"summary"`
	// Rules describes the rules that findings may name.
	Rules []Rule `json:"-"`
}

// Subject names an object, and where it was read.
type Subject struct {
	File string `json:"file"`
	// Source is the template that Helm rendered the object from.
	Source    string `json:"source,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Result is the verdict on one object.
type Result struct {
	Subject
	Findings []Finding `json:"findings"`
}

// Finding is one thing that a rule found.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Field    string   `json:"field"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Message  string   `json:"message"`
	// Waiver is set on a warning that would be an error without it.
	Waiver *Waiver `json:"waiver,omitempty"`
}

// Waiver is a policy's mode, or else one of its exceptions.
type Waiver struct {
	Policy  string    `json:"policy"`
	Mode    string    `json:"mode,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// Notice is about the check itself. An error means that some input could not be checked.
type Notice struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Message  string   `json:"message"`
}

// Rule describes one rule.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	Remedy   string   `json:"remedy"`
}

// Refused says whether any finding is an error.
func (r Result) Refused() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Error })
}

// Noticed says whether any notice has the given severity.
func (r *Report) Noticed(severity Severity) bool {
	return slices.ContainsFunc(r.Notices, func(n Notice) bool { return n.Severity == severity })
}

// Add appends a result, with its findings in the order of the file, and counts them.
func (r *Report) Add(result Result) {
	result.Findings = append([]Finding{}, result.Findings...)
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	for _, finding := range result.Findings {
		if finding.Severity == Error {
			r.Summary.Errors++
		} else {
			r.Summary.Warnings++
		}
	}
	r.Results = append(r.Results, result)
}

// Formats holds each format under its name on the command line.
var Formats = map[string]func(io.Writer, *Report) error{"text": Text, "json": JSON, "sarif": SARIF, "github": GitHub}

// String returns KIND/NAME.
func (s Subject) String() string {
	if s.Name == "" {
		return s.Kind
	}
	return s.Kind + "/" + s.Name
}

type subjectsFinding struct {
	Finding
	of Subject
}

// findings says of each what was found in which object, for the formats that have no fields for that.
// It names the namespace where there are several, or no file to tell it.
func (r *Report) findings() iter.Seq2[subjectsFinding, Notice] {
	namespaces := sets.New[string]()
	for _, result := range r.Results {
		namespaces.Insert(result.Namespace)
	}
	several := namespaces.Delete("").Len() > 1 || r.Summary.Namespaces != nil
	return func(yield func(subjectsFinding, Notice) bool) {
		for _, result := range r.Results {
			for _, f := range result.Findings {
				if !yield(subjectsFinding{f, result.Subject}, result.notice(f, several)) {
					return
				}
			}
		}
	}
}

func (s Subject) notice(f Finding, withNamespace bool) Notice {
	subject := s.String()
	if withNamespace && s.Namespace != "" {
		subject += " in " + s.Namespace
	}
	if s.Source != "" && s.Source != s.File {
		subject += " (from " + s.Source + ")"
	}
	return Notice{Severity: f.Severity, File: s.File, Line: f.Line, Column: f.Column, Message: subject + ": " + f.Field + ": " + f.Message}
}
