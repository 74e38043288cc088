package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// parent is a CronJob that a manual run among the inputs names.
type parent struct {
	kind *workload.Kind
	// found is nil while neither the inputs nor the cluster have shown it.
	found *workload.Workload
}

// ownedMeta returns a document's metadata, or none unless it is well formed and has an owner.
func ownedMeta(d *manifest.Document) *metav1.ObjectMeta {
	var meta metav1.ObjectMeta
	written := gjson.GetBytes(d.JSON, "metadata")
	if !written.Get("ownerReferences").Exists() || jsondoc.Decode([]byte(written.Raw), &meta) != nil {
		return &metav1.ObjectMeta{}
	}
	return &meta
}

// readParents finds the manual runs among the inputs, and their CronJobs where those were exported with them.
func (b *batch) readParents(ctx context.Context) {
	b.parents = map[types.NamespacedName]*parent{}
	kinds := sets.New[string]()
	for d := range b.input.Mentioning(ctx, workload.ManualRunAnnotation) {
		if kind := b.kindToJudge(d); kind != nil {
			if claimed, found := b.options.catalog.Kinds.RunOf(kind, ownedMeta(d)); found {
				b.parents[types.NamespacedName{Namespace: d.Namespace, Name: claimed.Reference.Name}] = &parent{kind: claimed.Kind}
				kinds.Insert(claimed.Kind.Kind)
			}
		}
	}
	if len(kinds) == 0 {
		return
	}
	for d := range b.input.Mentioning(ctx, kinds.UnsortedList()...) {
		if p := b.parents[types.NamespacedName{Namespace: d.Namespace, Name: d.Name}]; p != nil && p.kind.GroupVersionKind == d.GroupVersionKind() {
			p.found, _ = p.kind.Decode(d.JSON) // A malformed one is reported in its turn.
		}
	}
}

// readClusterParents lets the cluster's CronJob win, since admission sees no other.
func (b *batch) readClusterParents(ctx context.Context, reader *cluster.Reader, namespaces []string) error {
	forbidden := sets.New[string]()
	for key, p := range b.parents {
		namespace := b.orDefault(key.Namespace)
		if !slices.Contains(namespaces, namespace) {
			continue
		}
		switch stored, err := reader.Workload(ctx, p.kind, namespace, key.Name); {
		case apierrors.IsForbidden(err):
			forbidden.Insert(key.Name)
		case err == nil || apierrors.IsNotFound(err):
			p.found = stored
		default:
			return err
		}
	}
	if len(forbidden) > 0 {
		b.notice(report.Note, manifest.Position{}, "manual runs are not compared with these CronJobs, since you may not get them: "+strings.Join(sets.List(forbidden), ", "))
	}
	return nil
}

func (b *batch) parentsIn(namespace string) (found []*workload.Workload) {
	for key, p := range b.parents {
		if p.found != nil && b.orDefault(key.Namespace) == namespace {
			found = append(found, p.found)
		}
	}
	return found
}
