package cli

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

// mayMakePods tells an object that someone may have expected to be checked from a Service or a queue.
func mayMakePods(d *manifest.Document) bool {
	group, spec := d.GroupVersionKind().Group, gjson.GetBytes(d.JSON, "spec")
	ofScheduler := slices.ContainsFunc(gang.Backends(), func(b gang.Backend) bool { return b.PodGroupResource().Group == group })
	switch {
	case group == "" || group == kueue.Group || ofScheduler || strings.HasPrefix(group, "apiextensions.") || strings.HasPrefix(group, "kustomize."):
		return false
	case scheme.Scheme.IsGroupRegistered(group):
		return strings.Contains(spec.Raw, `"containers"`)
	}
	return true
}

// noteUnsupported names each such kind once.
func (b *batch) noteUnsupported() {
	const mostNamed = 10
	kinds := sets.List(b.unsupported)
	if len(kinds) > mostNamed {
		kinds = append(kinds[:mostNamed], "...")
	}
	if len(kinds) > 0 {
		b.notice(report.Note, manifest.Position{}, "unsupported, and so not checked: "+strings.Join(kinds, ", ")+"; declare a kind that makes pods with --kinds")
	}
}
