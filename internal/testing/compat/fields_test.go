package compat

import (
	"reflect"
	"slices"
	"strings"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/cli/render"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cli/status"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/expression"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload/declared"
)

const module = "github.com/muster-dev/muster/"

// jsonFields lists the fields of policies and WorkloadKinds, of stored plans, and of the commands' JSON output.
func jsonFields() []string {
	return slices.Concat(
		fieldsOf("json policy", reflect.TypeFor[v1alpha1.WorkloadPolicy]()),
		fieldsOf("json kind", reflect.TypeFor[declared.WorkloadKind]()),
		fieldsOf("json pod-plan", reflect.TypeFor[plan.Plan]()),
		fieldsOf("json workload-plan", reflect.TypeFor[plan.Record]()),
		fieldsOf("cel workload", reflect.TypeFor[expression.Workload]()),
		fieldsOf("json check", reflect.TypeFor[report.Report]()),
		fieldsOf("json rules", reflect.TypeFor[report.Rule]()),
		fieldsOf("json render.objects", reflect.TypeFor[render.Object]()),
		fieldsOf("json explain", reflect.TypeFor[diagnosis.Report]()),
		fieldsOf("json status", reflect.TypeFor[status.Listing]()),
	)
}

// fieldsOf stops at Kubernetes' own types.
func fieldsOf(path string, t reflect.Type) (lines []string) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || !strings.HasPrefix(t.PkgPath(), module) {
		return nil
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			lines = append(lines, fieldsOf(path, field.Type)...)
		case name != "" && name != "-":
			lines = append(append(lines, path+"."+name), fieldsOf(path+"."+name, field.Type)...)
		}
	}
	return lines
}
