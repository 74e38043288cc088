package gang

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestAConstraintDividesTheNodesAsTheLabelDoes(t *testing.T) {
	nodes := NodeLabels{
		"a0":    {"zone": "a", "rack": "a-left", "row": "1", "region": "r", "fabric": "x"},
		"a1":    {"zone": "a", "rack": "a-right", "row": "2", "region": "r"},
		"b0":    {"zone": "b", "rack": "b-left", "row": "1", "region": "r", "fabric": "x"},
		"spare": {},
	}
	const (
		a0, a1 = "{type: Node, selector: {exactMatch: {name: a0}}}", "{type: Node, selector: {exactMatch: {name: a1}}}"
		inA    = "{type: Node, selector: {regexMatch: {pattern: ^a}}}"
		inB    = "{type: Node, selector: {labelMatch: {matchLabels: {zone: b}}}}"
	)
	for name, test := range map[string]struct {
		topologies *Topologies
		specs      map[string]string
		want       string
	}{
		"KAI has the level": {
			kaiTopologies,
			map[string]string{"net": "levels: [{nodeLabel: region}, {nodeLabel: zone}, {nodeLabel: rack}]"},
			`{"topology":"net","requiredTopologyLevel":"zone"}`,
		},
		"KAI has only others":        {kaiTopologies, map[string]string{"net": "levels: [{nodeLabel: region}, {nodeLabel: rack}]"}, ""},
		"a node lacks a lower level": {kaiTopologies, map[string]string{"net": "levels: [{nodeLabel: zone}, {nodeLabel: fabric}]"}, ""},
		"a higher level cuts a zone": {kaiTopologies, map[string]string{"net": "levels: [{nodeLabel: row}, {nodeLabel: zone}]"}, ""},
		"no Topology":                {kaiTopologies, nil, ""},
		"one that cannot be read":    {kaiTopologies, map[string]string{"net": "levels: zone"}, ""},
		"a HyperNode for each zone": {
			volcanoTopologies,
			map[string]string{"a": "tier: 1, members: [" + inA + "]", "b": "tier: 1, members: [" + inB + "]"},
			`{"mode":"hard","highestTierAllowed":1}`,
		},
		"a higher tier": {volcanoTopologies, map[string]string{
			"left": "tier: 1, members: [" + a0 + "]", "right": "tier: 1, members: [" + a1 + "]", "b": "tier: 2, members: [" + inB + "]",
			"a": "tier: 2, members: [{type: HyperNode, selector: {exactMatch: {name: left}}}, {type: HyperNode, selector: {exactMatch: {name: right}}}]",
		}, `{"mode":"hard","highestTierAllowed":2}`},
		"one HyperNode for both zones": {volcanoTopologies, map[string]string{"all": "tier: 1, members: [" + inA + ", " + inB + "]"}, ""},
		"a node that is in none":       {volcanoTopologies, map[string]string{"a": "tier: 1, members: [" + a0 + "]", "b": "tier: 1, members: [" + inB + "]"}, ""},
		"one that holds itself":        {volcanoTopologies, map[string]string{"a": "tier: 1, members: [{type: HyperNode, selector: {exactMatch: {name: a}}}]"}, ""},
	} {
		var objects []unstructured.Unstructured
		for objectName, spec := range test.specs {
			var object unstructured.Unstructured
			if err := yaml.Unmarshal([]byte("{kind: Any, metadata: {name: "+objectName+"}, spec: {"+spec+"}}"), &object); err != nil {
				t.Fatal(err)
			}
			objects = append(objects, object)
		}
		if got := string(test.topologies.Constraint(objects, "zone", nodes)); got != test.want {
			t.Errorf("%s: the constraint is %q, want %q", name, got, test.want)
		}
	}
}
