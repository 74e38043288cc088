package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"

	"github.com/muster-dev/muster/internal/cli/report"
)

// toYAML writes an object as kubectl would, unless that would show a workflow command.
func toYAML(object json.RawMessage) ([]byte, error) {
	// Not JSONToYAML, which parses JSON as YAML and so fails on characters that only JSON allows.
	var value any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(object, &value); err != nil {
		return nil, err
	}
	text, err := yamlv2.Marshal(value)
	if err != nil || !report.HasCommand(text) {
		return text, err
	}
	return withoutCommands(text)
}

// withoutCommands encodes YAML again, since only a string in double quotes can hold an escape.
func withoutCommands(text []byte) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	quote(&document)
	var quoted bytes.Buffer
	encoder := yaml.NewEncoder(&quoted)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := errors.Join(encoder.Encode(&document), encoder.Close()); err != nil {
		return nil, err
	}
	return report.EscapeCommands(quoted.Bytes()), nil
}

// quote also takes text of several lines, some of which this encoder would change in a block.
func quote(node *yaml.Node) {
	if strings.Contains(node.Value, "::") || strings.Contains(node.Value, "##") || strings.ContainsAny(node.Value, "\n\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quote(child)
	}
}
