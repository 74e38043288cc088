package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func readYAML(file string, into any) error {
	data, err := os.ReadFile(filepath.Join(root, file))
	if err != nil {
		return err
	}
	return yaml.Unmarshal(data, into)
}

// chartValues gives each value with its comment.
func chartValues() (string, error) {
	var document yaml.Node
	if err := readYAML("deploy/chart/values.yaml", &document); err != nil {
		return "", err
	}
	rows, err := valueRows("", document.Content[0])
	return append(table{{"Value", "Default", "Meaning"}}, rows...).String(), err
}

var commentSign = regexp.MustCompile(`(?m)^#`)

// valueRows goes into a map whose keys have comments of their own.
func valueRows(prefix string, mapping *yaml.Node) (rows table, err error) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		if value.Kind == yaml.MappingNode && slices.ContainsFunc(value.Content, func(n *yaml.Node) bool { return n.HeadComment != "" }) {
			members, err := valueRows(prefix+key.Value+".", value)
			if err != nil {
				return nil, err
			}
			rows = append(rows, members...)
			continue
		}
		var decoded any
		if err := value.Decode(&decoded); err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(decoded)
		if err != nil {
			return nil, err
		}
		rows = append(rows, []string{code(prefix + key.Value), code(string(encoded)), commentSign.ReplaceAllString(key.HeadComment, "")})
	}
	return rows, nil
}

var placeholder = regexp.MustCompile(`\{\{ \$(?:labels\.)?(\w+) \}\}`)

func alerts() (string, error) {
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert, For          string
				Labels, Annotations map[string]string
			}
		}
	}
	if err := readYAML("deploy/chart/files/alerts.yaml", &file); err != nil {
		return "", err
	}
	rows := table{{"Alert", "After", "Severity", "Says"}}
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			summary := placeholder.ReplaceAllStringFunc(rule.Annotations["summary"], func(text string) string {
				return strings.ToUpper(placeholder.FindStringSubmatch(text)[1])
			})
			rows = append(rows, []string{code(rule.Alert), rule.For, rule.Labels["severity"], summary})
		}
	}
	return rows.String(), nil
}
