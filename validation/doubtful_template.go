package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkDoubtfulTemplate finds what gets a role's pods refused on some clusters, and not on others.
func checkDoubtfulTemplate(s *subject, role *workload.Role) field.ErrorList {
	return s.podVerdict(role).doubts
}
