package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/validation"
)

type ruleList struct {
	Rules []report.Rule `json:"rules"`
}

func rulesCommand(streams genericiooptions.IOStreams) *cobra.Command {
	var output choice
	cmd := &cobra.Command{
		Use:   "rules [ID...]",
		Short: "List the rules, each with its id and remedy",
		Example: `  # The rule that a finding names in brackets
  muster rules unknown-field`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return ruleIDs(describeRules()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, ids []string) error {
			rules, err := pickRules(describeRules(), ids)
			if err != nil {
				return err
			}
			if output.value == "json" {
				return report.WriteJSON(streams.Out, ruleList{Rules: rules})
			}
			return writeRules(streams.Out, rules)
		},
	}
	output.addTo(cmd, "output", "o", "the format", "text", "json")
	return cmd
}

func describeRules() (rules []report.Rule) {
	for _, rule := range validation.Rules() {
		rules = append(rules, report.Rule{ID: rule.ID, Severity: report.Severity(rule.Severity), Summary: rule.Summary, Remedy: rule.Remedy})
	}
	return rules
}

func ruleIDs(rules []report.Rule) (ids []string) {
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids
}

// pickRules returns all rules where no id is given.
func pickRules(rules []report.Rule, ids []string) ([]report.Rule, error) {
	known := ruleIDs(rules)
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return nil, fmt.Errorf("there is no rule %q; did you mean %q?", id, names.Nearest(id, known))
		}
	}
	return slices.DeleteFunc(rules, func(rule report.Rule) bool { return len(ids) > 0 && !slices.Contains(ids, rule.ID) }), nil
}

func writeRules(to io.Writer, rules []report.Rule) error {
	entries := make([]string, len(rules))
	for i, rule := range rules {
		entries[i] = fmt.Sprintf("%s (%s)\n  %s\n  Remedy: %s\n", rule.ID, rule.Severity, rule.Summary, rule.Remedy)
	}
	_, err := io.WriteString(to, strings.Join(entries, "\n"))
	return err
}
