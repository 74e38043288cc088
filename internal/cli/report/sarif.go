package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/muster-dev/muster/internal/version"
)

// SARIF writes a SARIF 2.1.0 log with one run. Notices become notifications of its invocation.
func SARIF(w io.Writer, r *Report) error {
	driver := sarif.NewToolComponent().WithName("muster").WithVersion(version.String())
	for _, rule := range r.Rules {
		driver.AddRule(sarif.NewReportingDescriptor().WithID(rule.ID).
			WithShortDescription(sarif.NewMultiformatMessageString().WithText(sarifText(rule.Summary))).
			WithFullDescription(sarif.NewMultiformatMessageString().WithText(sarifText(rule.Summary))).
			WithHelp(sarif.NewMultiformatMessageString().WithText(sarifText(rule.Remedy))).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(string(rule.Severity))))
	}
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	invocation := sarif.NewInvocation().WithExecutionSuccessful(!r.Noticed(Error))
	for _, n := range r.Notices {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(string(n.Severity)).
			WithMessage(sarifMessage(n.Message)).WithLocations(sarifLocations(n.File, n.Line, n.Column)))
	}
	log := sarif.NewReport()
	log.AddRun(run.AddInvocation(invocation))
	return WriteJSONList(w, log, "results", r.sarifResults)
}

func (r *Report) sarifResults(yield func(*sarif.Result) bool) {
	for f, n := range r.findings() {
		locations := sarifLocations(n.File, n.Line, n.Column)
		if n.File == "" {
			object := sarif.NewLogicalLocation().WithKind("resource").WithFullyQualifiedName(Plain(f.of.Namespace + "/" + f.of.String()))
			locations = append(locations, sarif.NewLocation().AddLogicalLocation(object))
		}
		if !yield(sarif.NewResult().WithRuleID(f.Rule).
			WithRuleIndex(slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.ID == f.Rule })).
			WithLevel(string(f.Severity)).WithMessage(sarifMessage(n.Message)).WithLocations(locations)) {
			return
		}
	}
}

func sarifMessage(text string) *sarif.Message {
	return sarif.NewMessage().WithText(sarifText(text))
}

// sarifText breaks up [text](target), which viewers show as a link even in plain text.
func sarifText(text string) string {
	return strings.ReplaceAll(Plain(text), "](", "] (")
}

func sarifLocations(file string, line, column int) []*sarif.Location {
	if file == "" {
		return []*sarif.Location{}
	}
	physical := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewArtifactLocation().WithURI(fileURI(file)))
	if line > 0 {
		physical.WithRegion(sarif.NewRegion().WithStartLine(line).WithStartColumn(max(column, 1)))
	}
	return []*sarif.Location{sarif.NewLocation().WithPhysicalLocation(physical)}
}

func fileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
