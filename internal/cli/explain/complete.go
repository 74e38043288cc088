package explain

import (
	"strings"

	"github.com/spf13/cobra"
)

// complete offers kinds, and then the names of that kind's workloads.
func (o *options) complete(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	kindName, _, hasKind := strings.Cut(typed, "/")
	switch {
	case len(args) == 0 && !hasKind:
		return offer("", o.kindNames(), "/", typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	case len(args) == 0:
		return offer(kindName+"/", o.workloadNames(cmd, kindName), "", typed), cobra.ShellCompDirectiveNoFileComp
	case len(args) == 1 && !strings.Contains(args[0], "/"):
		return offer("", o.workloadNames(cmd, args[0]), "", typed), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (o *options) workloadNames(cmd *cobra.Command, kindName string) []string {
	if !cmd.Flags().Changed("request-timeout") {
		*o.connection.Timeout = "5s" // The shell is frozen meanwhile.
	}
	c, kind, err := o.connect(kindName)
	if err != nil {
		return nil
	}
	return c.Names(cmd.Context(), kind)
}

func offer(prefix string, words []string, suffix, typed string) (offers []cobra.Completion) {
	for _, word := range words {
		if whole := prefix + word + suffix; strings.HasPrefix(whole, typed) {
			offers = append(offers, whole)
		}
	}
	return offers
}
