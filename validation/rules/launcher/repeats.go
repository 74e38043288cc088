package launcher

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/launcher/shell"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

// repeatsWork says that the launch is all that the pods of one computation start, and that nothing tells them apart.
func repeatsWork(s *validation.Subject, l *runs.Launch) bool {
	role := l.At.Role
	together := !role.Group.MayBeShards || gang.Asked(s.Model(), s.Intent) || s.Intent.Framework != "" || role.Template.Spec.Subdomain != ""
	if l.Init || len(l.Siblings()) > 1 || !role.Group.Indexed() || role.InWaves() || !ptr.Deref(s.Intent.Gang, together) {
		return false
	}
	return slices.ContainsFunc(l.Earlier(), func(other *runs.Launch) bool {
		return slices.EqualFunc(l.Commands(), other.Commands(), sameButForRank) &&
			!slices.ContainsFunc(l.Template.Env, func(v corev1.EnvVar) bool {
				own, _ := l.Lookup(v.Name)
				theirs, _ := other.Lookup(v.Name)
				return own.Text != theirs.Text && !strings.Contains(v.Name, "RANK")
			})
	})
}

func sameButForRank(a, b shell.Command) bool {
	if len(a.Args) != len(b.Args) {
		return false
	}
	previous := ""
	for i, arg := range a.Args {
		if arg.Text != b.Args[i].Text && !words.AnyIn(previous+arg.Text, "node_rank", "node-rank", "machine_rank") {
			return false
		}
		previous = arg.Text
	}
	return true
}
