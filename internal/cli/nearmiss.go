package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload/declared"
)

var possibleKind = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)

func (b *batch) knownKinds() []schema.GroupVersionKind {
	known := []schema.GroupVersionKind{policyKind, declared.DocumentKind}
	for _, kind := range b.options.catalog.Kinds.All() {
		known = append(known, kind.GroupVersionKind)
	}
	return known
}

// nearestKind returns the closest of our kinds in a document's apiVersion, or "" if we have none there.
func (b *batch) nearestKind(d *manifest.Document) string {
	var kinds []string
	for _, known := range b.knownKinds() {
		if known.GroupVersion().String() == d.APIVersion {
			kinds = append(kinds, known.Kind)
		}
	}
	return names.Nearest(d.Kind, kinds)
}

// versionsOf returns the versions at which we know a document's kind. It has none for a kind of the
// same name from another project, such as Volcano's CronJob.
func (b *batch) versionsOf(d *manifest.Document) (versions []string) {
	group := d.GroupVersionKind().Group
	builtIn := !strings.Contains(group, ".")
	for _, known := range b.knownKinds() {
		namesake := b.options.catalog.Kinds.DisplayName(known) != known.Kind
		if known.Kind == d.Kind && (builtIn && !namesake || manifest.Resembles(group, known.Group)) {
			versions = append(versions, known.GroupVersion().String())
		}
	}
	return versions
}

// misnamed finds a document that half names a kind of ours, and that no cluster would take.
func (b *batch) misnamed(d *manifest.Document) (field, message string) {
	switch kind, versions := b.nearestKind(d), b.versionsOf(d); {
	case d.APIVersion == "" && len(versions) > 0 && gjson.GetBytes(d.JSON, "spec").Exists():
		return "kind", fmt.Sprintf("this %s has no apiVersion; add %q", d.Kind, "apiVersion: "+versions[0])
	case kind != "" && d.Kind == "":
		return "apiVersion", `this object has no kind; add one, at the same indentation as "apiVersion"`
	case kind != "" && (strings.EqualFold(d.Kind, kind) || !possibleKind.MatchString(d.Kind)):
		return "kind", fmt.Sprintf("no cluster knows the kind %q; did you mean %q?", d.Kind, kind)
	}
	return "", ""
}

// nearMiss finds a document that is close to a kind of ours, but that some cluster might take.
func (b *batch) nearMiss(d *manifest.Document) (field, reason string) {
	if versions := b.versionsOf(d); len(versions) > 0 {
		return "apiVersion", fmt.Sprintf("Muster knows this kind as %s, not as %s", strings.Join(versions, " and "), d.APIVersion)
	}
	// Kubernetes' own groups get no kinds that Muster has not heard of. In others, short names lie close: MXJob is no TFJob.
	const longName = 7
	kind, builtIn := b.nearestKind(d), !strings.Contains(d.GroupVersionKind().Group, ".")
	if builtIn && manifest.Resembles(d.Kind, kind) || len(kind) >= longName && names.Near(d.Kind, kind, 1) {
		return "kind", fmt.Sprintf("Muster does not know this kind; did you mean %q?", kind)
	}
	return "", ""
}
