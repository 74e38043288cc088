package defaulting

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

var (
	managedFieldsPath = metadataPath.Child("managedFields").Steps()
	emptyObject       = json.RawMessage("{}")
)

// manager is one entry of an object's managedFields.
type manager struct {
	entry gjson.Result
	// applies says whether the manager uses server-side apply.
	applies bool
	// fields marks each field with f:, each list element with k:, and a parent that is itself owned with a dot.
	fields *jsondoc.Document
}

func readManagers(object []byte) (managers []manager) {
	for _, entry := range gjson.GetBytes(object, "metadata.managedFields").Array() {
		managers = append(managers, manager{
			entry:   entry,
			applies: entry.Get("operation").Str == string(metav1.ManagedFieldsOperationApply),
			fields:  jsondoc.New([]byte(entry.Get("fieldsV1").Raw)),
		})
	}
	return managers
}

// writeManagers leaves out a manager who owns nothing, as the API server does.
func writeManagers(document *jsondoc.Document, managers []manager) {
	entries := []json.RawMessage{}
	for _, m := range managers {
		entry := jsondoc.New([]byte(m.entry.Raw))
		if len(m.fields.Patch()) > 0 {
			entry.Set([]string{"fieldsV1"}, m.fields.Bytes())
		}
		if !m.fields.IsEmpty(nil) {
			entries = append(entries, entry.Bytes())
		}
	}
	document.Set(managedFieldsPath, jsondoc.Marshal(entries))
}

func (m manager) is(other manager) bool {
	const identity = "[manager,operation,subresource]"
	return m.entry.Get(identity).Raw == other.entry.Get(identity).Raw
}

// release gives up a field, and says whether the manager had it.
func (m manager) release(path []string) bool {
	steps := managedSteps(m.fields, path)
	// A parent that is left empty would read as a claim to that parent.
	for n := len(steps); n > 0 && (n == len(steps) || m.fields.IsEmpty(steps[:n])); n-- {
		m.fields.Remove(steps[:n])
	}
	return steps != nil
}

// claim takes a value and all that is in it.
func (m manager) claim(steps []string, value gjson.Result) {
	m.fields.Set(steps, emptyObject)
	if value.IsObject() {
		m.fields.Set(append(slices.Clip(steps), "."), emptyObject)
		for key, child := range value.ForEach {
			m.claim(append(slices.Clip(steps), "f:"+key.Str), child)
		}
	}
}

func manages(set *jsondoc.Document, path []string) bool {
	return managedSteps(set, path) != nil
}

// managedSteps finds a path among a manager's fields.
func managedSteps(set *jsondoc.Document, path []string) []string {
	steps := make([]string, len(path))
	for i, step := range path {
		if steps[i] = "f:" + step; set.Has(steps[:i+1]) {
			continue
		}
		if steps[i] = elementStep(step); !set.Has(steps[:i+1]) {
			return nil
		}
	}
	return steps
}

func elementStep(step string) string {
	key, value, keyed := strings.Cut(step, "=")
	if !keyed {
		key, value = "name", step
	}
	return "k:{" + string(jsondoc.Marshal(key)) + ":" + string(jsondoc.Marshal(value)) + "}"
}
