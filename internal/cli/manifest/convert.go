package manifest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"
	kyaml "sigs.k8s.io/yaml"
)

// read turns the section into documents, or into one problem.
func (s *section) read() Input {
	s.tree = s.parseTree
	data, problem := s.convert()
	if problem != nil {
		return Input{Problems: []Problem{*problem}}
	}
	var input Input
	if value := gjson.ParseBytes(data); s.dashed {
		input.add(s, value.Get("0"), "[0]", s.implied)
	} else {
		input.add(s, value, "", s.implied)
	}
	if len(input.Documents) > 1 {
		s.tree = sync.OnceValue(s.parseTree) // The items of a List share one parse.
	}
	return input
}

// convert gives the JSON that kubectl would send.
func (s *section) convert() ([]byte, *Problem) {
	if len(s.text) > maxDocumentBytes {
		return s.convertOversize()
	}
	toJSON := s.fromJSON
	if !s.isJSON {
		if problem := s.checkAliases(); problem != nil {
			return nil, problem
		}
		toJSON = s.fromYAML
	}
	data, err := toJSON()
	if err != nil {
		return nil, s.diagnose(err)
	}
	if nestsTooDeep(data) {
		return nil, &Problem{Position: s.at(1, 0), Message: tooDeep}
	}
	return data, s.checkSeparator()
}

func (s *section) fromYAML() ([]byte, error) {
	data, err := kyaml.YAMLToJSONStrict(s.text)
	if err == nil {
		return data, nil
	}
	s.repeatsKeys = true
	return kyaml.YAMLToJSON(s.text)
}

// fromJSON makes kubectl's round trip, after which the last of two equal keys is left, and 2.0 is 2.
func (s *section) fromJSON() ([]byte, error) {
	var value any
	repeated, err := kjson.UnmarshalStrict(s.text, &value, kjson.DisallowDuplicateFields)
	if err != nil {
		return nil, err
	}
	s.repeatsKeys = len(repeated) > 0
	return json.Marshal(value)
}

// surrogate starts an escape that JSON has and YAML lacks.
var surrogate = regexp.MustCompile(`\\u[dD]`)

func (s *section) parseTree() *tree {
	if len(s.text) > maxDocumentBytes {
		return nil
	}
	text := s.text
	if s.isJSON {
		text = surrogate.ReplaceAll(text, []byte(`\u0`))
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil || len(document.Content) == 0 {
		return nil
	}
	return &tree{root: document.Content[0]}
}

// checkSeparator finds two objects that run into each other. The second would hide the first.
func (s *section) checkSeparator() *Problem {
	if !s.repeatsKeys {
		return nil
	}
	parsed := s.parseTree()
	if parsed == nil {
		return nil
	}
	repeats := repeatedKeys(parsed.root)
	isRepeated := func(key string) bool {
		return slices.ContainsFunc(repeats, func(r repeat) bool { return r.lost.key.Value == key && r.winner.Value == key })
	}
	if !isRepeated("kind") || !isRepeated("metadata") {
		return nil
	}
	return &Problem{Position: s.at(repeats[0].winner.Line, 0), Message: `a second object starts here; put a line "---" before it`}
}

// add appends an object, or the items of a List. The API server leaves the type out of a JobList's items.
func (in *Input) add(s *section, value gjson.Result, path string, implied Header) {
	header := readHeader(value)
	items, itemsPath := value, path
	if strings.HasSuffix(header.Kind, "List") {
		items, itemsPath = value.Get("items"), path+".items"
	}
	switch {
	case value.Type == gjson.Null:
	case items.IsArray() || header.Kind == "List" && items.Type == gjson.Null:
		if header.Kind != "" {
			in.Lists++
		}
		header.Kind = strings.TrimSuffix(header.Kind, "List")
		for i, item := range items.Array() {
			in.add(s, item, itemsPath+"["+strconv.Itoa(i)+"]", header)
		}
	default:
		in.Documents = append(in.Documents, newDocument(s, value, path, header, implied))
	}
}
