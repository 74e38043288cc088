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
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
)

type ruleList struct {
	Rules []report.Rule `json:"rules"`
}

func rulesCommand(streams genericiooptions.IOStreams, all validation.RuleSet) *cobra.Command {
	var output choice
	cmd := &cobra.Command{
		Use:   "rules [ID...]",
		Short: "List the rules, each with its id and remedy",
		Example: `  # The rule that a finding names in brackets
  muster rules unknown-field`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return all.IDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, ids []string) error {
			if i := slices.IndexFunc(ids, func(id string) bool { return all.Named(id) == nil }); i >= 0 && policy.IsValidation(ids[i]) {
				name, _, _ := strings.Cut(ids[i], "/")
				return fmt.Errorf("%q is a validation of a policy; see \"kubectl get workloadpolicy %s -o yaml\"", ids[i], name)
			} else if i >= 0 {
				return fmt.Errorf("there is no rule %q; did you mean %q?", ids[i], names.Nearest(ids[i], all.IDs()))
			}
			rules := slices.DeleteFunc(describeRules(all), func(rule report.Rule) bool { return len(ids) > 0 && !slices.Contains(ids, rule.ID) })
			if output.value == "json" {
				return report.WriteJSON(streams.Out, ruleList{Rules: rules})
			}
			return writeRules(streams.Out, rules)
		},
	}
	output.addTo(cmd, "output", "o", "the format", "text", "json")
	return cmd
}

func describeRules(all validation.RuleSet) (rules []report.Rule) {
	for _, rule := range all {
		rules = append(rules, report.Rule{ID: rule.ID, Severity: report.Severity(rule.Severity), Summary: rule.Summary, Remedy: rule.Remedy})
	}
	return rules
}

func describeValidations(policies policy.Set) (rules []report.Rule) {
	for _, v := range policies.Validations() {
		summary := fmt.Sprintf("The policy %s demands of each %s: %s", v.Policy, v.ForEach, v.Expression)
		rules = append(rules, report.Rule{ID: v.ID, Severity: report.Severity(v.Severity), Summary: summary, Remedy: v.Message})
	}
	return rules
}

func writeRules(to io.Writer, rules []report.Rule) error {
	entries := make([]string, len(rules))
	for i, rule := range rules {
		entries[i] = fmt.Sprintf("%s (%s)\n  %s\n  Remedy: %s\n", rule.ID, rule.Severity, rule.Summary, rule.Remedy)
	}
	_, err := io.WriteString(to, strings.Join(entries, "\n"))
	return err
}
