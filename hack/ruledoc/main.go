// Command ruledoc writes the rule reference from the rules themselves.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
)

//go:generate go run .

const page = "../../docs/rules.md"

const introduction = `# Rules

<!-- Generated from the code by "make generate". Do not edit. -->

Each finding ends with its rule's id, which never changes. ~muster rules~ prints this list.

- An **error** refuses the workload: it certainly cannot run, misuses one of Muster's names, or breaks a policy.
  Anything less certain is a **warning**. An update is refused only for a fault that it introduces.
- A workload silences warnings with the annotation ~muster.dev/ignore-warnings: shared-memory,image-name~.
- A [policy](policies.md) sets a rule to ~error~, ~warning~ or ~off~ under ~spec.rules~.

[Accuracy](accuracy.md) compares the errors with the real controllers, and lists the longest name for each kind.
[Cluster warnings](cluster-warnings.md) explains the rules that need a cluster.
`

func main() {
	if err := os.WriteFile(page, []byte(reference(rules.Builtin())), 0o600); err != nil {
		fmt.Fprintln(os.Stderr, "write the rule reference:", err)
		os.Exit(1)
	}
}

func reference(rules []validation.Rule) string {
	return strings.ReplaceAll(introduction, "~", "`") +
		section("Errors", v1alpha1.SeverityError, rules) +
		section("Warnings", v1alpha1.SeverityWarning, rules)
}

func section(title string, severity v1alpha1.Severity, rules []validation.Rule) string {
	cell := strings.NewReplacer("|", `\|`, "\n", " ").Replace
	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s\n\n| Rule | What it finds | Remedy |\n|---|---|---|\n", title)
	for _, rule := range rules {
		if rule.Severity == severity {
			fmt.Fprintf(&out, "| <a id=%q></a>`%s` | %s | %s |\n", rule.ID, rule.ID, cell(rule.Summary), cell(rule.Remedy))
		}
	}
	return out.String()
}
