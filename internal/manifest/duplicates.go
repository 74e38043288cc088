package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// repeat is a key whose value is lost to a later key, or to a later merge key.
type repeat struct {
	lost, winner *yaml.Node
}

// repeatedKeys looks at one mapping. Overriding what a merge key brought is what merge keys are for. But
// kubectl, against the YAML specification, also lets a merge key override the keys above it.
func repeatedKeys(mapping *yaml.Node) (repeats []repeat) {
	written := map[string]*yaml.Node{}
	override := func(name string, winner *yaml.Node) {
		if lost := written[name]; lost != nil {
			repeats = append(repeats, repeat{lost: lost, winner: winner})
			delete(written, name)
		}
	}
	for key, value := range pairs(mapping) {
		if !isMerge(key) {
			override(key.Value, key)
			written[key.Value] = key
			continue
		}
		for brought := range merged(value) {
			override(brought.Value, key)
		}
	}
	return repeats
}

// duplicates does not follow aliases, so each fault is reported once, at its anchor.
func (s *section) duplicates(node *yaml.Node, at *place) (errs field.ErrorList) {
	for _, r := range repeatedKeys(node) {
		lost, winner := s.at(r.lost.Line, 0).Line, s.at(r.winner.Line, 0).Line
		detail := fmt.Sprintf("duplicate field: the value on line %d is lost; remove one of the two", lost)
		if isMerge(r.winner) {
			detail = fmt.Sprintf("kubectl lets the merge key on line %d override the value on line %d; move << to the top", winner, lost)
		}
		errs = append(errs, fault(at.child(r.lost.Value).path, detail))
	}
	for key, value := range pairs(node) {
		if isMerge(key) {
			errs = append(errs, s.duplicates(value, at)...)
		} else {
			errs = append(errs, s.duplicates(value, at.child(key.Value))...)
		}
	}
	if node.Kind == yaml.SequenceNode {
		for i, item := range node.Content {
			errs = append(errs, s.duplicates(item, at.item(i))...)
		}
	}
	return errs
}
