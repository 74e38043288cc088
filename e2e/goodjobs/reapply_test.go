package goodjobs

import (
	"context"
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// verbs has a letter for each way of sending a file. kubectl is spared the CRDs' schemas, which take most of its time.
var verbs = map[byte]string{
	'c': "create",
	'r': "replace",
	'a': "apply --openapi-patch=false",
	's': "apply --server-side",
}

// Each workload is named after the steps that lead to its first server-side apply. Then all take the same walk.
var openings = []string{"c", "cr", "ca", "cra", "car", "a", "ar", "aa", "ara", "aar", "s"}

const walk = "srsasras"

var allKinds = flag.Bool("all-kinds", false, "send every sequence for all kinds, which takes as long as the other cases together")

func TestEverySequenceOfCreateReplaceAndApply(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	kinds := []string{"Job", "JobSet", "PyTorchJob"} // Built in; roles in a list; roles in a map.
	if *allKinds {
		kinds = build.Kinds()
	}
	eachKind(t, kinds, func(s *site, b build.Builder) {
		s.usePolicy(`
queue: {provider: kueue, name: research}
pod: {nodeSelector: {kubernetes.io/arch: amd64}, tolerations: [{key: gpu, operator: Exists}]}
container: {imagePullPolicy: Always}`)
		// Muster adds to the selector, and takes what spells out a default of the API server's for unset.
		b = b.Annotate(api.AnnotationGang, "true").Select(corev1.LabelOSStable, "linux").Leader(tolerateSpot).
			Container(func(c *corev1.Container) { c.ImagePullPolicy = corev1.PullIfNotPresent })
		if b.Kind().Kind == "JobSet" { // Its own webhook fills these in on create alone, and then wants them unchanged.
			b = b.Set("spec.replicatedJobs.worker.template.spec.completionMode", `"Indexed"`).
				Template(func(t *corev1.PodTemplateSpec) { t.Spec.RestartPolicy = corev1.RestartPolicyNever })
		}
		for step := range len("cra") {
			next := map[byte][]string{}
			for _, name := range openings {
				if step < len(name) {
					next[name[step]] = append(next[name[step]], name)
				}
			}
			for _, verb := range slices.Sorted(maps.Keys(next)) {
				s.sendEach(verbs[verb], b, next[verb])
			}
		}
		for _, verb := range []byte(walk) {
			s.sendEach(verbs[verb], b, openings)
		}
		if s.muster {
			for _, name := range openings {
				if spec := s.stored(b.Name(name)).Roles[0].Template.Spec; spec.NodeSelector[corev1.LabelArchStable] == "" {
					s.t.Errorf("%s has lost the policy's selector: %v", name, spec.NodeSelector)
				}
			}
		}
	})
}

func TestServerSideApplyRemovesASelectorAfterAReplace(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	eachKind(t, []string{"CronJob", "LeaderWorkerSet"}, func(s *site, b build.Builder) {
		s.usePolicy("pod: {nodeSelector: {kubernetes.io/arch: amd64}}")
		selective := b.Select(corev1.LabelOSStable, "linux")
		s.sendEach(verbs['s'], selective, []string{"train"})
		s.sendEach(verbs['r'], selective, []string{"train"})
		s.sendEach(verbs['s'], b, []string{"train"})
		s.observe("selects %q", s.stored(b).Roles[0].Template.Spec.NodeSelector[corev1.LabelOSStable])
	})
}

// sendEach sends a workload under each name in one run of kubectl, and observes for which that fails. Only
// a Job's replace may, since its selector is generated: a control that fails would excuse anything.
func (s *site) sendEach(verb string, b build.Builder, names []string) {
	s.t.Helper()
	var result cluster.Result
	left := slices.Clone(names)
	cluster.WaitFor(s.t, "no controller writes between kubectl's read and its write", func(context.Context) error {
		var manifest strings.Builder
		for _, name := range left {
			manifest.WriteString(b.Name(name).String() + "\n")
		}
		result = s.Kubectl(append(strings.Fields(verb), "-n", s.namespace, "--validate=false", "-o", "name", "-f", "-")...).WithInput(manifest.String()).Run(s.t)
		left = slices.DeleteFunc(left, func(name string) bool { return strings.Contains(result.Stdout, "/"+name+"\n") })
		if len(left) > 0 && strings.Contains(result.Stderr, "the object has been modified") {
			return errors.New(result.Stderr)
		}
		return nil
	})
	if len(left) > 0 && (verb != verbs['r'] || b.Kind().Kind != "Job") {
		s.t.Fatalf("kubectl %s fails for %v: %s", verb, left, result.Stderr)
	}
	s.observe("kubectl %s fails for %v", verb, left)
}
