package limits

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var keptAcceleratorsRule = validation.Rule{
	ID: "kept-accelerators", Severity: validation.Warning, Check: checkKeptAccelerators,
	Summary: "Workers that never exit, such as an MPIJob's, keep their accelerators after a job with a deadline or under a policy has ended.",
	Remedy:  "Set cleanPodPolicy to Running or shutdownAfterJobFinishes to true, or give a policy's job.cleanPodPolicy.",
}

func checkKeptAccelerators(s *validation.Subject) field.ErrorList {
	cleanup := s.Fields.Cleanup
	if cleanup == nil || !cleanup.KeepsPods || !isMeantToLetGo(s) || !slices.ContainsFunc(s.Roles, func(role *workload.Role) bool {
		return role.NeverExits && role.Most() > 0 && podspec.UsesAccelerators(&s.FinalPod(role).Spec)
	}) {
		return nil
	}
	return field.ErrorList{field.Forbidden(cleanup.Path.Field(), "the workers keep their accelerators after the job has ended; set this to "+cleanup.Stopping())}
}

// isMeantToLetGo says that someone cares when the workload's hold ends. Any other runs as its operator's defaults say.
func isMeantToLetGo(s *validation.Subject) bool {
	return s.Governed || slices.ContainsFunc(s.Fields.Deadline, func(deadline workload.Field) bool { return deadline.Value != nil })
}
