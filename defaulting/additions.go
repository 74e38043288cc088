package defaulting

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

var (
	metadataPath        = workload.NewPath("metadata")
	ownerReferencesPath = metadataPath.Child("ownerReferences")
	managedValue        = json.RawMessage(`"true"`)
)

func managedPath(metadata *workload.Path) *workload.Path {
	return metadata.Child("labels").Key(api.LabelManaged)
}

func planPath(metadata *workload.Path) *workload.Path {
	return metadata.Child("annotations").Key(api.AnnotationPlan)
}

func isPlan(path []string) bool {
	return len(path) > 0 && path[len(path)-1] == api.AnnotationPlan
}

// isOwn says whether a path holds Muster's own label or annotation, which no record needs to list.
func isOwn(path []string) bool {
	return isPlan(path) || len(path) > 0 && path[len(path)-1] == api.LabelManaged
}

// ownAdditions returns Muster's own labels and annotations on a workload, the record aside.
func ownAdditions(w *workload.Workload) []plan.Addition {
	var additions []plan.Addition
	for _, metadata := range w.Metadatas() {
		additions = append(additions, plan.Addition{Path: managedPath(metadata.Path).Steps(), Value: managedValue})
	}
	for _, role := range w.Roles {
		if text, found := role.Template.Annotations[api.AnnotationPlan]; found {
			metadata := role.TemplatePath.Child("metadata")
			additions = append(additions,
				plan.Addition{Path: managedPath(metadata).Steps(), Value: managedValue},
				plan.Addition{Path: planPath(metadata).Steps(), Value: jsondoc.Marshal(text)})
		}
	}
	return additions
}

func holds(document *jsondoc.Document, a plan.Addition) bool {
	if a.Element {
		return document.Contains(a.Path, a.Value)
	}
	return document.Holds(a.Path, a.Value)
}

// holding returns the additions that are in a document.
func holding(document *jsondoc.Document, additions []plan.Addition) []plan.Addition {
	return slices.DeleteFunc(slices.Clone(additions), func(a plan.Addition) bool { return !holds(document, a) })
}

// carried returns the additions that are in a workload's document only because it was made from a defaulted one.
func carried(document *jsondoc.Document, written *authorship, additions []plan.Addition) []plan.Addition {
	return slices.DeleteFunc(holding(document, additions), func(a plan.Addition) bool {
		return !a.Element && !isOwn(a.Path) && written.wrote(a.Path)
	})
}

// transform edits a document that holds some additions, so that it holds others instead.
func transform(document *jsondoc.Document, from, to []plan.Addition) {
	wanted := byKey(to)
	for _, a := range from {
		if _, stays := wanted[a.Key()]; !stays {
			remove(document, a)
		}
	}
	for _, a := range to {
		if !holds(document, a) {
			write(document, a)
		}
	}
}

func write(document *jsondoc.Document, a plan.Addition) bool {
	if a.Element {
		return document.Append(a.Path, a.Value)
	}
	return document.Set(a.Path, a.Value)
}

func remove(document *jsondoc.Document, a plan.Addition) {
	if a.Element {
		document.RemoveElement(a.Path, a.Value)
		if document.IsEmpty(a.Path) { // It would pass for a list of the user's.
			document.Remove(a.Path)
		}
		return
	}
	document.Remove(a.Path)
	// The API server copies this field to an older one, from which it would come back.
	if last := len(a.Path) - 1; last >= 0 && a.Path[last] == "serviceAccountName" {
		if older := slices.Concat(a.Path[:last], []string{"serviceAccount"}); document.Holds(older, a.Value) {
			document.Remove(older)
		}
	}
}

func byKey(additions []plan.Addition) map[string]plan.Addition {
	index := make(map[string]plan.Addition, len(additions))
	for _, a := range additions {
		index[a.Key()] = a
	}
	return index
}

func sameAddition(a, b plan.Addition) bool {
	return a.Key() == b.Key() && jsondoc.Equal(a.Value, b.Value)
}

// sameAdditions says whether two lists write the very same text to the same places, in whatever order.
func sameAdditions(a, b []plan.Addition) bool {
	return maps.EqualFunc(byKey(a), byKey(b), func(x, y plan.Addition) bool { return bytes.Equal(x.Value, y.Value) })
}

// recorded returns the additions that a record lists.
func recorded(additions []plan.Addition) []plan.Addition {
	return slices.DeleteFunc(slices.Clone(additions), func(a plan.Addition) bool { return isOwn(a.Path) })
}

func newRecord(record plan.Record, additions []plan.Addition) string {
	record.Added = recorded(additions)
	return record.String()
}

func writeRecord(document *jsondoc.Document, text string) {
	transform(document, nil, []plan.Addition{{Path: planPath(metadataPath).Steps(), Value: jsondoc.Marshal(text)}})
}

// oversized finds annotations that a plan takes past the API server's limit.
func oversized(w *workload.Workload, record string, additions []plan.Addition) field.ErrorList {
	errs := checkSize(metadataPath, w.Meta.Annotations, len(record))
	added := byKey(additions)
	for _, role := range w.Roles {
		metadata := role.TemplatePath.Child("metadata")
		stored := added[plan.Addition{Path: planPath(metadata).Steps()}.Key()]
		errs = append(errs, checkSize(metadata, role.Template.Annotations, len(stored.Value))...)
	}
	return errs
}

func checkSize(metadata *workload.Path, annotations map[string]string, planSize int) field.ErrorList {
	size := 0
	for key, value := range annotations {
		if key != api.AnnotationPlan {
			size += len(key) + len(value)
		}
	}
	const limit = apivalidation.TotalAnnotationSizeLimitB
	if size > limit || size+len(api.AnnotationPlan)+planSize <= limit {
		return nil
	}
	remedy := "shorten them, or apply with --server-side"
	if planSize > size {
		remedy = "the plan grows with roles, containers and policy defaults, so split the workload"
	}
	return field.ErrorList{field.Forbidden(metadata.Child("annotations").Field(),
		fmt.Sprintf("these %d bytes and Muster's plan of %d pass the limit of %d; %s", size, planSize, limit, remedy))}
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
