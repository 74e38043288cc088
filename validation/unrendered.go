package validation

import "regexp"

var placeholder = regexp.MustCompile(`\$\{?[A-Za-z_]|\{\{`)

// Unrendered returns a hint if a name or an image still holds a template's placeholder, such as ${TAG}.
func Unrendered(text string) string {
	if !placeholder.MatchString(text) {
		return ""
	}
	return "it has a placeholder, so the file may not have been rendered"
}
