package launcher

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/launcher/kubelet"
	"github.com/muster-dev/muster/internal/launcher/shell"
	"github.com/muster-dev/muster/internal/launcher/word"
)

// harmless reports whether a reference that stays as text in env leaves the job running as meant.
func (c *Container) harmless(m Mistake) bool {
	if m.Origin.List != word.Env || m.Variable == "" {
		return false
	}
	variable := c.spec.Env[m.Origin.Index]
	return m.Variable == variable.Name && isUsableSearchPath(variable) || c.keptFromRanks(variable.Name)
}

// isUsableSearchPath matches a list of folders, where a leftover is only one more that does not exist. The image's
// own list is lost, which the loader and Python make up for with their defaults. PATH must name the system's folder.
func isUsableSearchPath(variable corev1.EnvVar) bool {
	folders := strings.Split(variable.Value, ":")
	if variable.Name != "PATH" {
		return len(folders) > 1 && strings.HasSuffix(variable.Name, "PATH")
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return slices.Contains([]string{"/bin", "/usr/bin"}, path.Clean(folder))
	})
}

// keptFromRanks reports whether the command is Open MPI's mpirun, and does not use or export a variable. The ranks
// on other pods get only those that -x names, and MPI's own.
func (c *Container) keptFromRanks(name string) bool {
	args := shell.Unwrap(c.Args)
	if len(args) == 0 || strings.Contains(name, "_MCA_") {
		return false
	}
	l, rest := findLauncher(args)
	return l != nil && l.name == MPIRun &&
		slices.ContainsFunc(rest, func(w word.Word) bool { return w.Text == "-x" }) &&
		!slices.ContainsFunc(rest, func(w word.Word) bool { return strings.Contains(w.Text, name) }) &&
		!c.refersTo(name)
}

func (c *Container) refersTo(name string) bool {
	return slices.ContainsFunc(c.References, func(r kubelet.Reference) bool { return r.Name == name })
}
