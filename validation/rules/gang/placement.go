package gang

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var placementRule = validation.Rule{
	ID: "placement", Severity: validation.Warning, Check: checkPlacement,
	Summary: "A group or a TPU slice cannot be kept in one topology domain, because of another required pod affinity.",
	Remedy:  "Make your own pod affinity preferred, or select the domain with a node selector.",
}

// The scheduler counts only the pods that match all of a pod's required terms.
func checkPlacement(s *validation.Subject) field.ErrorList {
	return validation.FirstPerField(validation.EachTemplate(placementObstacle)(s))
}

func placementObstacle(s *validation.Subject, role *workload.Role) field.ErrorList {
	p := s.Plan(role)
	if p == nil || p.SameTopology == "" && p.ExclusiveTopology == "" && !onOwnPool(p) {
		return nil
	}
	if role.Template.Spec.Affinity != nil && peers.FollowsOthers(s.FinalPod(role).Pod) {
		return field.ErrorList{field.Forbidden(role.TemplatePath.Child("spec", "affinity", "podAffinity").Field(),
			"beside a required affinity for other pods, the group cannot be kept in one domain; make that one preferred")}
	}
	for _, key := range []string{api.AnnotationSameTopology, api.AnnotationExclusiveTopology} {
		if _, path, found := s.Annotation(key); found && onOwnPool(p) && !fillsGroup(s, role) {
			return field.ErrorList{field.Forbidden(path.Field(), "holds for each TPU slice, and not for the rest of its group; select the domain with a nodeSelector")}
		}
	}
	return nil
}

func onOwnPool(p *plan.Plan) bool {
	return p != nil && p.TPU != nil && p.TPU.Exclusive
}

// fillsGroup says whether a role's TPU slice is the whole of its group.
func fillsGroup(s *validation.Subject, role *workload.Role) bool {
	divided := s.SubgroupSize > 0 && s.SubgroupSize < role.Group.Size()
	return !divided && !slices.ContainsFunc(role.Group.Roles, func(other *workload.Role) bool {
		return other.Pods > 0 && (!onOwnPool(s.Plan(other)) || s.Plan(other).TPU.Slice != s.Plan(role).TPU.Slice)
	})
}
