package manifest

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Layout says where a document's fields were written.
type Layout struct {
	section *section
	// top is nil where the text could not be parsed for positions.
	top *yaml.Node
}

// Layout parses the document's text again, so ask once for all fields.
func (d *Document) Layout() Layout {
	layout := Layout{section: d.section}
	if tree := d.section.tree(); tree != nil {
		_, layout.top, _ = descend(tree, d.path)
	}
	return layout
}

// Find returns the place of a field given in Kubernetes style, or else of the nearest field above it
// that is written. A field that came through an alias is found at the anchor.
func (l Layout) Find(field string) Position {
	if l.top == nil {
		return l.section.at(1, 1)
	}
	mark, _, _ := descend(l.top, "."+field)
	return l.section.at(mark.Line, mark.Column)
}

// Templated says whether a field's value is text that holds {{.
func (l Layout) Templated(field string) bool {
	if l.top == nil {
		return false
	}
	_, value, rest := descend(l.top, "."+field)
	return rest == "" && strings.Contains(value.Value, string(templateAction))
}

// descend follows a path as far as it leads. It returns the key or list item reached, and its value.
func descend(from *yaml.Node, path string) (mark, value *yaml.Node, rest string) {
	mark, value = from, resolve(from)
	for path != "" {
		step := stepIntoMapping
		if value.Kind == yaml.SequenceNode {
			step = stepIntoSequence
		}
		nextMark, next, rest := step(value, path)
		if next == nil {
			break
		}
		mark, value, path = nextMark, resolve(next), rest
	}
	return mark, value, path
}

func stepIntoSequence(sequence *yaml.Node, path string) (mark, value *yaml.Node, rest string) {
	number, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= len(sequence.Content) {
		return nil, nil, path
	}
	return sequence.Content[i], sequence.Content[i], rest
}

// stepIntoMapping tries the keys against the path, since a key may itself hold dots and brackets.
// The longest match wins and, as in decoding, the last among equals.
func stepIntoMapping(mapping *yaml.Node, path string) (mark, value *yaml.Node, rest string) {
	rest = path
	for key, entry := range entries(mapping) {
		after, found := strings.CutPrefix(path[1:], key.Value)
		if found && path[0] == '[' {
			after, found = strings.CutPrefix(after, "]")
		}
		if found && (after == "" || after[0] == '.' || after[0] == '[') && len(after) <= len(rest) {
			mark, value, rest = key, entry, after
		}
	}
	return mark, value, rest
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// pairs yields a mapping's keys and values as they are written, and nothing for any other node.
func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node != nil && node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// entries yields a mapping's keys and values with merge keys expanded, in the order in which kubectl sets them.
func entries(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for key, value := range pairs(mapping) {
			if !isMerge(key) {
				if !yield(key, value) {
					return
				}
				continue
			}
			for key, value := range merged(value) {
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

// merged yields the entries that a merge key's value brings. Of several mappings, the first wins.
func merged(value *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	sources := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	return func(yield func(key, value *yaml.Node) bool) {
		for _, source := range slices.Backward(sources) {
			for key, value := range entries(resolve(source)) {
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

func isMerge(key *yaml.Node) bool {
	return key.Tag == "!!merge"
}
