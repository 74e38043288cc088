package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/words"
)

type testOptions struct {
	inputOptions
	connection connection
}

func testCommand(streams genericiooptions.IOStreams, catalog admission.Catalog) *cobra.Command {
	o := testOptions{inputOptions: inputOptions{catalog: catalog}}
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Test policies on workloads whose comments say what to expect",
		Long: `Judge each workload as check does, and compare the verdict with its comments:

  # expect: allow                no error
  # expect: warn RULE-OR-PATH    such a warning, and no error
  # expect: deny RULE-OR-PATH    such an error

The exit code is 0 if all are as expected, 1 on a mismatch, and 2 if some test could not run.`,
		Example: `  # Before a change to the policies is applied
  muster test --policy policies/ tests/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.Context(), args, streams)
		},
	}
	o.addTo(cmd)
	o.connection.addTo(cmd)
	cmd.Flags().SortFlags = false // Muster's own flags come before kubectl's.
	return cmd
}

// testRun is one run of muster test.
type testRun struct {
	// shared has the facts that count for every file.
	shared   *batch
	policies policy.Set
	out      io.Writer

	ran, failed int
}

func (o *testOptions) run(ctx context.Context, args []string, streams genericiooptions.IOStreams) (err error) {
	r := testRun{out: streams.Out}
	if r.shared, err = newBatch(ctx, &o.inputOptions, args, streams.In); err != nil {
		return err
	}
	b, whole, files := r.shared, r.shared.input, slices.Collect(r.shared.input.PerFile())
	for _, b.input = range files {
		if len(b.input.Comments(expectComment)) == 0 {
			b.readFacts(ctx)
		}
	}
	b.input = whole
	if err := o.connection.consult(ctx, b); err != nil {
		return err
	}
	if r.policies, err = b.policySet(); err != nil {
		return err
	}
	for _, file := range files {
		if err := r.runFile(ctx, file); err != nil {
			return fmt.Errorf("write the report: %w", err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	b.report.Summary.Workloads = r.ran
	b.noteUnsupported()
	b.noteStrayPolicies()
	if r.ran == 0 && !o.allowEmpty && !b.report.Noticed(report.Error) {
		b.notice(report.Error, manifest.Position{}, `no test found; a test is a workload with a comment such as "# expect: allow"`)
	}
	_ = report.Notices(streams.ErrOut, b.report.Notices...)
	fmt.Fprintf(streams.ErrOut, "ran %s: %d passed, %d failed\n", words.Count(r.ran, "test"), r.ran-r.failed, r.failed)
	b.report.Summary.Errors = r.failed
	return b.exitStatus(false)
}

// runFile keeps the other objects of a file with tests to that file, so that no test depends on which others run.
func (r *testRun) runFile(ctx context.Context, file *manifest.Stream) error {
	b := *r.shared
	b.input, b.namespaces, b.given, b.named = file, maps.Clone(b.namespaces), slices.Clip(b.given), slices.Clip(b.named)
	b.report.Notices, b.report.Summary.Unreadable = nil, 0
	comments := file.Comments(expectComment)
	if len(comments) > 0 {
		b.readFacts(ctx)
	}
	b.readParents(ctx)
	for _, t := range b.testsIn(ctx, r.policies, comments) {
		if err := r.run(t); err != nil {
			return err
		}
	}
	for _, n := range b.report.Notices {
		if !slices.Contains(r.shared.report.Notices, n) {
			r.shared.report.Notices = append(r.shared.report.Notices, n)
		}
	}
	r.shared.strayPolicies = b.strayPolicies
	return nil
}

// test is a workload, and what is expected of it.
type test struct {
	candidate
	expected []expectation
}

// testsIn returns none for a file that cannot be read whole, where a comment could go to the wrong workload.
func (b *batch) testsIn(ctx context.Context, policies policy.Set, comments []manifest.Comment) (tests []test) {
	admitterIn := b.admitters(policies)
	for part := range b.input.All(ctx) {
		for _, problem := range part.Problems {
			b.unreadable(problem.Position, problem.Message)
		}
		for _, d := range part.Documents {
			comments = slices.DeleteFunc(comments, d.Quotes)
			if kind, namespace := b.kindToJudge(d), b.orDefault(d.Namespace); kind != nil {
				tests = append(tests, test{candidate: candidate{Document: d, kind: kind, namespace: namespace, admitter: admitterIn(namespace)}})
			} else {
				b.classify(d)
			}
		}
	}
	if b.report.Summary.Unreadable > 0 || !b.assign(comments, tests) {
		return nil
	}
	return slices.DeleteFunc(tests, func(t test) bool {
		if len(t.expected) == 0 {
			b.notice(report.Error, t.Layout().Find("kind"), subjectOf(t.Document, "").String()+` has no comment such as "# expect: allow"`)
		}
		return len(t.expected) == 0
	})
}

// assign gives each comment to the workload of its YAML document, or else to the next one. It reports false if it cannot.
func (b *batch) assign(comments []manifest.Comment, tests []test) bool {
	for _, c := range comments {
		e, err := parseExpectation(c)
		if err != nil {
			b.unreadable(c.Position, err.Error())
			continue
		}
		owner := slices.IndexFunc(tests, func(t test) bool { return t.Layout().Find("").Line >= c.Line })
		if owner < 0 || !tests[owner].Spans(c.Line) {
			for i, t := range tests {
				if t.Spans(c.Line) {
					owner = i
				}
			}
		}
		if owner < 0 {
			b.unreadable(c.Position, "no workload of a kind that Muster knows follows this comment")
			continue
		}
		tests[owner].expected = append(tests[owner].expected, e)
	}
	return b.report.Summary.Unreadable == 0
}

// run prints each expectation that is not met, and then all that was found.
func (r *testRun) run(t test) error {
	result, outcome := t.judge()
	if severity, message := lackOfSource(outcome.Workload); message != "" {
		r.shared.notice(severity, t.Layout().Find("kind"), message)
	}
	var mismatches []report.Notice
	for _, e := range t.expected {
		if !e.metBy(result, t.expected) {
			message := fmt.Sprintf("%s: expected %s, found %s", result.Subject, e, verdictOf(result))
			mismatches = append(mismatches, report.Notice{Severity: report.Error, File: e.File, Line: e.Line, Column: e.Column, Message: message})
		}
	}
	if r.ran++; len(mismatches) == 0 {
		return nil
	}
	r.failed++
	for _, f := range result.Findings {
		message := fmt.Sprintf("found this %s: %s: %s [%s]", f.Severity, f.Field, f.Message, f.Rule)
		mismatches = append(mismatches, report.Notice{Severity: report.Note, File: result.File, Line: f.Line, Column: f.Column, Message: message})
	}
	return report.Notices(r.out, mismatches...)
}
