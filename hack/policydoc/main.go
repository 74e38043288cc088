// Command policydoc writes the reference of policy fields from the generated CRD.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

//go:generate go run .

const (
	source = "../../api/v1alpha1/muster.dev_workloadpolicies.yaml"
	page   = "../../docs/policy-fields.md"
)

const introduction = `# Policy fields

<!-- Generated from the code by "make generate". Do not edit. -->

The fields under a WorkloadPolicy's spec. All are optional. [Policies](policies.md) says how they work together.
`

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "write the policy reference:", err)
		os.Exit(1)
	}
}

func run() error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(data, &crd); err != nil {
		return err
	}
	spec := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	return os.WriteFile(page, []byte(introduction+"\n| Field | Type | Meaning |\n|---|---|---|\n"+rows("", spec)), 0o600)
}

// rows describes the fields of an object. It goes one level down: below that are Kubernetes' own types.
func rows(prefix string, object apiextensionsv1.JSONSchemaProps) string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field := object.Properties[name]
		fmt.Fprintf(&out, "| `%s%s` | %s | %s |\n", prefix, name, typeOf(field), strings.Join(strings.Fields(field.Description), " "))
		if prefix == "" {
			out.WriteString(rows(name+".", field))
		}
	}
	return out.String()
}

func typeOf(field apiextensionsv1.JSONSchemaProps) string {
	var values []string
	for _, value := range field.Enum {
		values = append(values, "`"+strings.Trim(string(value.Raw), `"`)+"`")
	}
	switch {
	case len(values) > 0:
		return strings.Join(values, ", ")
	case field.AdditionalProperties != nil:
		return "map"
	case field.Type == "array":
		return "list"
	}
	return field.Type
}
