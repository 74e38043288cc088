package defaulting_test

import (
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAHelmReleaseGetsATTLUnlessAGitOpsToolTracksIt(t *testing.T) {
	for _, kind := range []string{"Job", "JobSet", "MPIJob", "PyTorchJob"} {
		rendered := build.New(kind).Label("app.kubernetes.io/instance", "train").Label("app.kubernetes.io/managed-by", "Helm")
		release := rendered.Annotate("meta.helm.sh/release-name", "train")
		managedBy := func(manager string) build.Builder {
			return rendered.Set("metadata.managedFields", `[{"manager":"`+manager+`","operation":"Update"}]`)
		}
		for name, test := range map[string]struct {
			workload build.Builder
			want     bool
		}{
			"a release":                {release, true},
			"a release's hook":         {managedBy("helm"), true},
			"a chart under Argo CD 2":  {managedBy("argocd-controller"), false},
			"a release that Argo took": {release.Annotate("argocd.argoproj.io/tracking-id", "x"), false},
			"Flux's release":           {release.Label("helm.toolkit.fluxcd.io/name", "train"), false},
			"a hook of Flux's release": {managedBy("helm-controller"), false},
		} {
			spec := field(create(t, test.workload, defaultsOf("job: {ttlSecondsAfterFinished: 60}")), "spec")
			if got := strings.Contains(spec, `"ttlSecondsAfterFinished":60`); got != test.want {
				t.Errorf("%s, %s: has a TTL: %t, want %t", kind, name, got, test.want)
			}
		}
	}
}
