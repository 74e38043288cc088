package manifest

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

const (
	// maxFileBytes leaves room for the workloads of a large cluster in one List.
	maxFileBytes = 256 << 20
	// maxDocumentBytes bounds what is parsed at once. It leaves the largest object room for indentation and comments.
	maxDocumentBytes = 8 << 20
	// maxObjectBytes is the largest request that the API server reads.
	maxObjectBytes = 3 << 20
	// maxAliasBytes bounds what aliases add to one document. The parser itself counts only nodes, so
	// it would let a long text be repeated until memory runs out.
	maxAliasBytes = 16 << 20
	// maxDepth is several times the depth of a CRD that embeds a Job.
	maxDepth = 200
)

var (
	tooDeep     = fmt.Sprintf("the document is nested deeper than the limit of %d levels", maxDepth)
	tooManyUses = fmt.Sprintf("aliases expand the document beyond the limit of %d MiB, or 100 times its size", maxAliasBytes>>20)
	tooLong     = fmt.Sprintf("the document is larger than the limit of %d MiB; only a List may be, "+
		"in JSON or in block-style YAML whose items share no anchors", maxDocumentBytes>>20)
)

// convertOversize refuses a document without parsing it. Data that cannot be a Kubernetes object is
// passed over at any size, so it reads as an empty map.
func (s *section) convertOversize() ([]byte, *Problem) {
	if s.implied.Kind == "" && !bytes.Contains(s.text, []byte("apiVersion")) {
		return []byte("{}"), nil
	}
	if problem := s.findBadJSON(0, ""); problem != nil {
		return nil, problem
	}
	return nil, &Problem{Position: s.at(1, 0), Message: tooLong}
}

// checkAliases measures what aliases add, before anything expands them.
func (s *section) checkAliases() *Problem {
	if !bytes.ContainsRune(s.text, '&') || !bytes.ContainsRune(s.text, '*') {
		return nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal(s.text, &document); err != nil {
		return s.diagnoseSyntax(err)
	}
	e := expansion{sizes: map[*yaml.Node]int{}}
	if e.measure(&document); e.excess != nil {
		return &Problem{Position: s.at(e.excess.Line, e.excess.Column), Message: tooManyUses}
	}
	return nil
}

type expansion struct {
	// sizes holds the expanded size of each anchor so far.
	sizes map[*yaml.Node]int
	added int
	// excess is the alias that passed the limit.
	excess *yaml.Node
}

func (e *expansion) measure(node *yaml.Node) int {
	if e.excess != nil {
		return 0
	}
	if node.Kind == yaml.AliasNode {
		if e.added += e.sizes[node.Alias]; e.added > maxAliasBytes {
			e.excess = node
		}
		return e.sizes[node.Alias]
	}
	size := len(node.Value) + len(`"",`)
	for _, child := range node.Content {
		size += e.measure(child)
	}
	if node.Anchor != "" {
		e.sizes[node] = size
	}
	return size
}

// nestsTooDeep takes valid JSON.
func nestsTooDeep(data []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= maxDepth; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
}
