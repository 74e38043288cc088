package spec

import (
	"cmp"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var imageNameRule = validation.Rule{
	ID: "image-name", Severity: validation.Warning, Check: validation.EachTemplate(checkImageName),
	Summary: "An image is no valid reference, so it cannot be pulled unless another webhook rewrites it.",
	Remedy:  "Fill in any placeholder, and keep the repository in lower case.",
}

// Another webhook may still rewrite them.
func checkImageName(_ *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for path, container := range role.Containers() {
		image := container.Image
		if image == "" || strings.TrimSpace(image) != image || isPlainImage(image) { // The API server refuses the first two.
			continue
		}
		if _, err := reference.ParseNormalizedNamed(image); err != nil {
			remedy := cmp.Or(validation.Unrendered(image), "write [registry/]name[:tag], with the name in lower case")
			errs = append(errs, validation.Remark(path.Child("image").Field(), "%s cannot be pulled; %s", validation.Excerpt(image), remedy))
		}
	}
	return errs
}

// isPlainImage spares the usual names a slow parser: lower-case words, joined singly, with at most a tag.
func isPlainImage(image string) bool {
	const longest = 63 // A bare digest is longer, and is no name.
	joined, tagged := true, false
	for _, r := range image {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			joined = false
		case joined, tagged && (r == ':' || r == '/'), !strings.ContainsRune(".-/:", r):
			return false
		default:
			joined, tagged = true, tagged || r == ':'
		}
	}
	return !joined && len(image) <= longest
}
