package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func inContainer(fields string) string {
	return "spec: {template: {spec: {containers: [{" + fields + "}]}}}"
}

const container = "spec.template.spec.containers[0]"

var faulty = map[string]struct {
	text string
	want []string
}{
	"a clean object has no fault":          {text: cleanJob},
	"null fits everywhere":                 {text: "spec: {parallelism: null, template: null}"},
	"newer status is not the user's fault": {text: "status: {novel: 1}"},
	"managed fields are opaque":            {text: `metadata: {managedFields: [{fieldsV1: {"f:spec": {}}}]}`},

	"misspelled":         {"spec: {paralelism: 1}", []string{`unknown spec.paralelism: unknown field; did you mean "parallelism"?`}},
	"wrong case":         {"Spec: {x: 1}", []string{`unknown Spec: unknown field; did you mean "spec"?`}},
	"half right":         {inContainer("imagePolicy: Always"), []string{"unknown " + container + `.imagePolicy: unknown field; did you mean "imagePullPolicy"?`}},
	"too deep":           {inContainer("volumes: []"), []string{"unknown " + container + ".volumes: unknown field; it belongs under spec.template.spec"}},
	"too high":           {"spec: {nodeSelector: {}}", []string{"unknown spec.nodeSelector: unknown field; it belongs under spec.template.spec"}},
	"beside its place":   {inContainer("limits: {}"), []string{"unknown " + container + ".limits: unknown field; it belongs under " + container + ".resources"}},
	"belongs at the top": {"metadata: {spec: {}}", []string{"unknown metadata.spec: unknown field; it belongs at the top level"}},
	"type of a template": {"spec: {template: {kind: Pod}}", []string{"unknown spec.template.kind: unknown field; only the whole object has one, so remove it"}},
	"like nothing":       {"spec: {zzz: 1}", []string{"unknown spec.zzz: unknown field; unless the cluster is newer than Muster and knows it, it is refused or dropped"}},

	"quoted number":  {`spec: {parallelism: "2"}`, []string{`malformed spec.parallelism: must be a whole number of at most 32 bits, not the text "2"; remove the quotes`}},
	"too large":      {"spec: {parallelism: 3000000000}", []string{"malformed spec.parallelism: must be a whole number of at most 32 bits, not the number 3000000000"}},
	"map for a list": {"spec: {template: {spec: {containers: {name: a}}}}", []string{`malformed spec.template.spec.containers: must be a list, not a map; start each item with "- "`}},
	"huge exponent": {inContainer(`resources: {limits: {cpu: "1e-2000000000"}}`), []string{
		"malformed " + container + `.resources.limits[cpu]: must be a quantity such as 2, 500m or 16Gi, not the text "1e-2000000000"`,
	}},
	"a hash is no exponent": {text: inContainer(`name: "12e45678", resources: {limits: {memory: "129e6"}}`)},
	"every bad value": {inContainer("env: [{name: A, value: 1}, {name: B, value: yes}], resources: {limits: {memory: 4GB}}"), []string{
		"malformed " + container + ".env[0].value: must be text, not the number 1; put it in quotes",
		"malformed " + container + ".env[1].value: must be text, not the boolean true; put it in quotes",
		"malformed " + container + `.resources.limits[memory]: must be a quantity such as 2, 500m or 16Gi, not the text "4GB"`,
	}},

	"duplicate":                              {"spec:\n  parallelism: 1\n  parallelism: 2\n", []string{"duplicate spec.parallelism: duplicate field: the value on line 2 is lost; remove one of the two"}},
	"duplicate in JSON":                      {"{\"metadata\": {\"labels\": {\"a\": \"1\",\n\"a\": \"2\"}}}", []string{"duplicate metadata.labels[a]: duplicate field: the value on line 1 is lost; remove one of the two"}},
	"overriding a merge key is no duplicate": {text: "metadata:\n  labels: &l {a: x}\n  annotations:\n    <<: *l\n    a: z\n"},
	"merge key below the key": {"metadata:\n  labels: &l {a: x}\n  annotations:\n    a: z\n    <<: *l\n", []string{
		"duplicate metadata.annotations[a]: kubectl lets the merge key on line 5 override the value on line 4; move << to the top",
	}},
}

func TestDecode(t *testing.T) {
	for name, test := range faulty {
		t.Run(name, func(t *testing.T) {
			faults := readOne(t, test.text).Decode(&batchv1.Job{})
			var got []string
			for i, errs := range []field.ErrorList{faults.Malformed, faults.Unknown, faults.Duplicate} {
				for _, err := range errs {
					got = append(got, fmt.Sprintf("%s %s: %s", []string{"malformed", "unknown", "duplicate"}[i], err.Field, err.Detail))
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheValueReportedAsLostIsLost(t *testing.T) {
	for name, want := range map[string]string{"duplicate in JSON": `"labels":{"a":"2"}`, "merge key below the key": `"annotations":{"a":"x"}`} {
		if got := string(readOne(t, faulty[name].text).JSON); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s in it", name, got, want)
		}
	}
}

func TestADuplicateIsAFaultOnlyIfAValueIsLost(t *testing.T) {
	for text, lost := range map[string]int{
		"a: x\na: x":                        0,
		"a: x\na: 'x'":                      0,
		"a: 0x10\na: 16":                    0,
		"a: yes\na: true":                   0,
		"a:\na: x":                          0,
		"a: &v {b: 1}\na: *v":               0,
		"a: {b: 1}\na: {c: 2, b: 1}":        0,
		"a: [x]\na: [x, z]":                 0,
		"a: x\n<<: {a: x}":                  0,
		`{"a": {"b": 1}, "a": {"b": 1}}`:    0,
		"a: x\na: z\na: x":                  1,
		"a: x\na: x\na: z":                  2,
		"a: x\na:":                          1,
		"a: 1\na: '1'":                      1,
		"a: yes\na: 'yes'":                  1,
		"a: |\n  x\na: x":                   1,
		"a: {b: 1, c: 2}\na: {b: 1}":        1,
		"a: {<<: {b: 1}}\na: {c: 1}":        1,
		"a: [x, z]\na: [x]":                 1,
		"a: [x]\na: x":                      1,
		`{"a": {"b": 1}, "a": {"b": true}}`: 1,
	} {
		if got := readOne(t, text).Decode(&batchv1.Job{}).Duplicate; len(got) != lost {
			t.Errorf("%q has the faults %v, want %d", text, got, lost)
		}
	}
}

func TestADuplicateBelongsToItsOwnItem(t *testing.T) {
	documents := read(t, "kind: List\nitems:\n- spec: {}\n- spec: {parallelism: 1}\n  spec: {}\n").Documents
	for i, d := range documents {
		if got := d.Decode(&batchv1.Job{}).Duplicate; len(got) != i {
			t.Errorf("item %d has the duplicates %v", i, got)
		}
	}
}

func TestFaultsAreCapped(t *testing.T) {
	var text strings.Builder
	for i := range 2 * maxFaults {
		fmt.Fprintf(&text, "field%d: 1\n", i)
	}
	if got := len(readOne(t, text.String()).Decode(&batchv1.Job{}).Unknown); got != maxFaults {
		t.Errorf("got %d faults, want %d", got, maxFaults)
	}
}
