package manifest

import (
	"bytes"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kyaml "sigs.k8s.io/yaml"
)

// repeat is a key that is overridden by a later key, or by a later merge key.
type repeat struct {
	lost   entry
	winner *yaml.Node
}

// repeatedKeys looks at one mapping. Overriding what a merge key brought is what merge keys are for. But
// kubectl, against the YAML specification, also lets a merge key override the keys above it.
func repeatedKeys(mapping *yaml.Node) (repeats []repeat) {
	written := map[string]entry{}
	override := func(name string, winner *yaml.Node) {
		if lost, found := written[name]; found {
			repeats = append(repeats, repeat{lost: lost, winner: winner})
			delete(written, name)
		}
	}
	for _, e := range pairs(mapping) {
		if !isMerge(e.key) {
			override(e.key.Value, e.key)
			written[e.key.Value] = e
			continue
		}
		for _, brought := range merged(e.value) {
			override(brought.key.Value, e.key)
		}
	}
	return repeats
}

// duplicates does not follow aliases, so each fault is reported once, at its anchor.
func (l Layout) duplicates(node *yaml.Node, at *place) (errs field.ErrorList) {
	for _, r := range repeatedKeys(node) {
		if l.tree.holds(l.tree.keysOf(node).entries[r.lost.key.Value].value, r.lost.value) {
			continue
		}
		lost, winner := l.section.at(r.lost.key.Line, 0).Line, l.section.at(r.winner.Line, 0).Line
		detail := fmt.Sprintf("duplicate field: the value on line %d is lost; remove one of the two", lost)
		if isMerge(r.winner) {
			detail = fmt.Sprintf("kubectl lets the merge key on line %d override the value on line %d; move << to the top", winner, lost)
		}
		errs = append(errs, fault(at.child(r.lost.key.Value).path, detail))
	}
	for _, e := range pairs(node) {
		if isMerge(e.key) {
			errs = append(errs, l.duplicates(e.value, at)...)
		} else {
			errs = append(errs, l.duplicates(e.value, at.child(e.key.Value))...)
		}
	}
	if node.Kind == yaml.SequenceNode {
		for i, item := range node.Content {
			errs = append(errs, l.duplicates(item, at.item(i))...)
		}
	}
	return errs
}

// holds says whether the value that is kept has all that an overridden one had.
func (t *tree) holds(kept, overridden *yaml.Node) bool {
	kept, overridden = resolve(kept), resolve(overridden)
	switch {
	case overridden.Tag == "!!null":
		return true
	case kept.Kind != overridden.Kind:
		return false
	case kept.Kind == yaml.MappingNode:
		for name, e := range t.keysOf(overridden).entries {
			if other, found := t.keysOf(kept).entries[name]; !found || !t.holds(other.value, e.value) {
				return false
			}
		}
		return true
	case kept.Kind == yaml.SequenceNode:
		shared := min(len(kept.Content), len(overridden.Content))
		return slices.EqualFunc(kept.Content[:shared], overridden.Content, t.holds)
	}
	return sameScalar(kept, overridden)
}

// sameScalar asks kubectl's parser, to which yes is true and is not "yes".
func sameScalar(a, b *yaml.Node) bool {
	if a.Value == b.Value && a.Style == b.Style && a.Tag == b.Tag {
		return true
	}
	var values [2][]byte
	for i, node := range []*yaml.Node{a, b} {
		text, err := yaml.Marshal(&yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value})
		if err != nil {
			return false
		}
		if values[i], err = kyaml.YAMLToJSON(text); err != nil {
			return false
		}
	}
	return bytes.Equal(values[0], values[1])
}
