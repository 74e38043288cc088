package declared_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/workload/declared"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestAFaultySpecIsRefusedAtItsField(t *testing.T) {
	const oneRole = ", roles: [{name: a, template: spec.template}]"
	role := func(fields string) string { return identity + ", roles: [{" + fields + "}]" }
	for name, c := range map[string]struct{ spec, field string }{
		"no group":                         {"version: v1, kind: Pod, resource: pods" + oneRole, "spec.group"},
		"a wildcard for a resource":        {`group: a.b, version: v1, kind: A, resource: "*"` + oneRole, "spec.resource"},
		"a kind in lower case":             {"group: a.b, version: v1, kind: a, resource: as" + oneRole, "spec.kind"},
		"Muster's own group":               {"group: muster.dev, version: v1, kind: A, resource: as" + oneRole, "spec.group"},
		"a built-in kind":                  {"group: batch, version: v1, kind: Job, resource: jobs" + oneRole, "spec.kind"},
		"a built-in kind's next version":   {"group: jobset.x-k8s.io, version: v1, kind: JobSet, resource: jobsets" + oneRole, "spec.kind"},
		"a built-in kind's resource":       {"group: batch, version: v1, kind: Task, resource: jobs" + oneRole, "spec.resource"},
		"no roles":                         {identity, "spec.roles"},
		"a role without a name":            {role("template: spec.a"), "spec.roles[0].name"},
		"a role without a template":        {role("name: a"), "spec.roles[0].template"},
		"two dots":                         {role("name: a, template: spec..a"), "spec.roles[0].template"},
		"JSONPath":                         {role("name: a, template: .spec.a"), "spec.roles[0].template"},
		"an index":                         {role(`name: a, template: "spec.a[0].b"`), "spec.roles[0].template"},
		"a template in the status":         {role("name: a, template: status.a"), "spec.roles[0].template"},
		"the whole object as a template":   {role("name: a, template: ."), "spec.roles[0].template"},
		"a count inside the template":      {role("name: a, template: spec.a, replicas: spec.a.count"), "spec.roles[0].replicas"},
		"a factor of none":                 {role("name: a, template: spec.a, factor: 0"), "spec.roles[0].factor"},
		"a negative default":               {role("name: a, template: spec.a, defaultReplicas: -1"), "spec.roles[0].defaultReplicas"},
		"an entry's path from the top":     {role("list: spec.a, template: spec.a.b"), "spec.roles[0].template"},
		"a list and a map":                 {role("list: spec.a, map: spec.b, template: t"), "spec.roles[0].map"},
		"scale without a count":            {role("name: a, template: spec.a, scale: true"), "spec.roles[0].scale"},
		"two roles of one name":            {role("name: a, template: spec.a}, {name: A, template: spec.b"), "spec.roles[1].name"},
		"two roles of one template":        {role("name: a, template: spec.a}, {name: b, template: spec.a"), "spec.roles[1].template"},
		"a role inside another's map":      {role("map: spec.a, template: t}, {name: b, template: spec.a.b.t"), "spec.roles[1].template"},
		"a resource without a name":        {role("name: a, template: spec.a, resources: [{quantity: spec.b}]"), "spec.roles[0].resources[0].name"},
		"an empty volume":                  {identity + oneRole + ", volumes: [{}]", "spec.volumes[0]"},
		"a pod name that two roles share":  {identity + ", " + twoRoles + `, pods: {name: "{name}-{index}", indexLabel: i}`, "spec.pods.name"},
		"a bad label":                      {identity + oneRole + ", pods: {indexLabel: a b}", "spec.pods.indexLabel"},
		"an outcome in the spec":           {identity + oneRole + ", failed: {field: spec.a, values: [a]}", "spec.failed.field"},
		"an outcome without values":        {identity + oneRole + ", succeeded: {field: status.a}", "spec.succeeded.values"},
		"a longest name of no characters":  {identity + oneRole + ", maxNameLength: 0", "spec.maxNameLength"},
		"a suspension outside of the spec": {identity + oneRole + ", suspend: metadata.name", "spec.suspend"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, errs := declared.Add(kinds.Builtin(), specOf(t, c.spec)); len(errs) != 1 || errs[0].Field != c.field {
				t.Errorf("want one fault at %s, got %v", c.field, errs)
			}
		})
	}
}

func TestTheFirstKindOfANameKeepsIt(t *testing.T) {
	registry := kinds.Builtin()
	add := func(identity string) error {
		extended, errs := declared.Add(registry, specOf(t, identity+", "+twoRoles))
		if len(errs) == 0 {
			registry = extended
		}
		return errs.ToAggregate()
	}
	for _, identity := range []string{
		"group: a.io, version: v1, kind: Run, resource: runs", "group: b.io, version: v1, kind: Run, resource: runs",
		"group: a.io, version: v2, kind: Run, resource: runs", "group: b.io, version: v2, kind: Run, resource: runs",
		"group: a.io, version: v1, kind: Job, resource: jobs",
	} {
		if err := add(identity); err != nil {
			t.Fatal(err)
		}
	}
	if add("group: a.io, version: v1, kind: Run, resource: runs") == nil {
		t.Error("a kind is declared twice")
	}
	var got []string
	for _, kind := range registry.All()[len(kinds.Builtin().All()):] {
		got = append(got, kind.DisplayName())
	}
	if diff := cmp.Diff([]string{"Run", "Run.b.io", "Run", "Run.b.io", "Job.a.io"}, got); diff != "" {
		t.Error(diff)
	}
}
