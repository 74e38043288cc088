package manifest

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Layout says where a document's fields were written.
type Layout struct {
	section *section
	tree    *tree
	// top is nil where the text could not be parsed for positions.
	top *yaml.Node
}

// Layout parses the document's text again, so ask once for all fields.
func (d *Document) Layout() Layout {
	layout := Layout{section: d.section, tree: d.section.tree()}
	if layout.tree != nil {
		_, layout.top, _ = layout.tree.descend(layout.tree.root, d.path)
	}
	return layout
}

// Find returns the place of a field given in Kubernetes style, or else of the nearest field above it
// that is written. A field that came through an alias is found at the anchor.
func (l Layout) Find(field string) Position {
	if l.top == nil {
		return l.section.at(1, 1)
	}
	mark, _, _ := l.tree.descend(l.top, "."+field)
	return l.section.at(mark.Line, mark.Column)
}

// Templated says whether a field's value is text that holds {{.
func (l Layout) Templated(field string) bool {
	if l.top == nil {
		return false
	}
	_, value, rest := l.tree.descend(l.top, "."+field)
	return rest == "" && strings.Contains(value.Value, string(templateAction))
}

// descend follows a path as far as it leads. It returns the key or list item reached, and its value.
func (t *tree) descend(from *yaml.Node, path string) (mark, value *yaml.Node, rest string) {
	mark, value = from, resolve(from)
	for path != "" {
		step := t.stepIntoMapping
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

// stepIntoMapping tries each place at which a key could end, since a key may itself hold dots and
// brackets. The longest match wins.
func (t *tree) stepIntoMapping(mapping *yaml.Node, path string) (mark, value *yaml.Node, rest string) {
	keys := t.keysOf(mapping)
	for end := min(len(path), 1+keys.longest); end > 0; end-- {
		after, closed := path[end:], true
		if path[0] == '[' {
			after, closed = strings.CutPrefix(after, "]")
		}
		if !closed || after != "" && after[0] != '.' && after[0] != '[' {
			continue
		}
		if e, found := keys.entries[path[1:end]]; found {
			return e.key, e.value, after
		}
	}
	return nil, nil, path
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// pairs returns a mapping's keys and values as they are written, and nothing for any other node.
func pairs(node *yaml.Node) (written []entry) {
	for i := 0; node != nil && node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		written = append(written, entry{node.Content[i], node.Content[i+1]})
	}
	return written
}

// entries returns a mapping's keys and values with merge keys expanded, in the order in which kubectl sets them.
func entries(mapping *yaml.Node) (all []entry) {
	for _, e := range pairs(mapping) {
		if isMerge(e.key) {
			all = append(all, merged(e.value)...)
		} else {
			all = append(all, e)
		}
	}
	return all
}

// merged returns the entries that a merge key's value brings. Of several mappings, the first wins.
func merged(value *yaml.Node) (brought []entry) {
	if value.Kind != yaml.SequenceNode {
		return entries(resolve(value))
	}
	for _, source := range slices.Backward(value.Content) {
		brought = append(brought, entries(resolve(source))...)
	}
	return brought
}

func isMerge(key *yaml.Node) bool {
	return key.Tag == "!!merge"
}
