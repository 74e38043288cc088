package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/apiserver"
)

// The verdicts that a test can expect.
const (
	verdictAllow = "allow"
	verdictWarn  = "warn"
	verdictDeny  = "deny"
)

// expectComment is wide, since an expectation that is taken for a remark would test nothing.
var expectComment = regexp.MustCompile(`(?i)#+[ \t]*expect(?:s|ed)?[ \t]*(?::|[ \t](?:allow|warn|deny)\b)`)

// expectation is one "# expect:" comment.
type expectation struct {
	manifest.Position
	verdict string
	// subject is a rule or a field. Empty means any.
	subject string
}

func parseExpectation(c manifest.Comment) (expectation, error) {
	const usage = `write "# expect: allow", "# expect: warn RULE-OR-PATH" or "# expect: deny RULE-OR-PATH"`
	_, rest, _ := strings.Cut(c.Text, ":")
	rest, _, _ = strings.Cut(rest, " #")
	words := strings.Fields(rest)
	if len(words) == 0 {
		return expectation{}, errors.New(usage)
	}
	e := expectation{Position: c.Position, verdict: strings.ToLower(words[0])}
	switch {
	case !slices.Contains([]string{verdictAllow, verdictWarn, verdictDeny}, e.verdict):
		return e, fmt.Errorf("%q is no verdict; %s", words[0], usage)
	case e.verdict == verdictAllow && len(words) > 1:
		return e, errors.New("allow takes no rule or path; " + usage)
	case len(words) > 2:
		return e, errors.New("a comment takes one rule or path; write one comment for each")
	case len(words) == 2:
		e.subject = words[1]
	}
	return e, nil
}

func (e expectation) String() string {
	return strings.TrimSpace(e.verdict + " " + e.subject)
}

// metBy says whether a result is as expected. One that is refused meets a warn only beside a deny.
func (e expectation) metBy(result report.Result, all []expectation) bool {
	refusalExpected := slices.ContainsFunc(all, func(other expectation) bool { return other.verdict == verdictDeny })
	switch e.verdict {
	case verdictAllow:
		return !result.Refused()
	case verdictWarn:
		return e.isAmong(result, report.Warning) && (refusalExpected || !result.Refused())
	}
	return e.isAmong(result, report.Error)
}

// isAmong takes a validation by its name alone too, as an exception does.
func (e expectation) isAmong(result report.Result, severity report.Severity) bool {
	return slices.ContainsFunc(result.Findings, func(f report.Finding) bool {
		return f.Severity == severity &&
			(e.subject == "" || f.Rule == e.subject || strings.HasSuffix(f.Rule, "/"+e.subject) || apiserver.Under(f.Field, e.subject))
	})
}

// verdictOf returns a result as expectations would state it.
func verdictOf(result report.Result) string {
	var verdicts []string
	for _, f := range result.Findings {
		if f.Severity == report.Error {
			verdicts = append(verdicts, verdictDeny+" "+f.Rule)
		} else {
			verdicts = append(verdicts, verdictWarn+" "+f.Rule)
		}
	}
	if len(verdicts) == 0 {
		return verdictAllow
	}
	slices.Sort(verdicts)
	return strings.Join(slices.Compact(verdicts), ", ")
}
