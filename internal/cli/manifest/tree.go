package manifest

import (
	"sync"

	"go.yaml.in/yaml/v3"
)

// tree is a section parsed for positions. The items of a List share one, on any goroutine.
type tree struct {
	root *yaml.Node
	// indexes leads from a mapping to its *keys, so that a look-up does not cost the mapping's length.
	indexes sync.Map
}

type entry struct{ key, value *yaml.Node }

// keys holds the entries that decoding would leave in a mapping.
type keys struct {
	entries map[string]entry
	longest int
}

func (t *tree) keysOf(mapping *yaml.Node) *keys {
	if known, found := t.indexes.Load(mapping); found {
		return known.(*keys)
	}
	index := &keys{entries: make(map[string]entry, len(mapping.Content)/2)}
	for _, e := range entries(mapping) {
		index.entries[e.key.Value], index.longest = e, max(index.longest, len(e.key.Value))
	}
	t.indexes.Store(mapping, index)
	return index
}
