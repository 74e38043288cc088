package defaulting

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

var managedFieldsPath = metadataPath.Child("managedFields").Steps()

// atomicFields returns the fields of a template that Muster may add to, and that a manager owns as a whole.
func atomicFields(role *workload.Role) (paths [][]string) {
	if len(role.Template.Spec.NodeSelector) > 0 {
		paths = append(paths, role.TemplatePath.Child("spec", "nodeSelector").Steps())
	}
	if len(role.Template.Spec.Tolerations) > 0 {
		paths = append(paths, role.TemplatePath.Child("spec", "tolerations").Steps())
	}
	return paths
}

// releaseAtomicFields keeps whoever created or replaced a template from owning an atomic field that Muster
// has added to. A server-side apply of the very same file would otherwise conflict with them, before any
// webhook is asked.
func releaseAtomicFields(document *jsondoc.Document, w *workload.Workload, additions []plan.Addition) {
	var shared [][]string
	for _, role := range w.Roles {
		for _, path := range atomicFields(role) {
			if slices.ContainsFunc(additions, func(a plan.Addition) bool { return hasPrefix(a.Path, path) }) {
				shared = append(shared, path)
			}
		}
	}
	if len(shared) == 0 {
		return
	}
	var entries []json.RawMessage
	var changed bool
	for _, entry := range gjson.ParseBytes(document.Get(managedFieldsPath)).Array() {
		edited := jsondoc.New([]byte(entry.Raw))
		if entry.Get("operation").Str == string(metav1.ManagedFieldsOperationUpdate) {
			release(edited, jsondoc.New([]byte(entry.Get("fieldsV1").Raw)), shared)
		}
		entries, changed = append(entries, edited.Bytes()), changed || len(edited.Patch()) > 0
	}
	if changed {
		document.Set(managedFieldsPath, jsondoc.Marshal(entries))
	}
}

// release drops paths from one manager's entry. A manager that did not write the containers too, such
// as a queue, has made a change of its own, and keeps its claim.
func release(entry, set *jsondoc.Document, paths [][]string) {
	for _, path := range paths {
		containers := append(slices.Clone(path[:len(path)-1]), "containers")
		if steps := managedSteps(set, path); steps != nil && manages(set, containers) {
			entry.Remove(append([]string{"fieldsV1"}, steps...))
		}
	}
}
