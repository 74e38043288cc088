package launcher

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var hostfileRule = validation.Rule{
	ID: "launcher-hostfile", Severity: validation.Warning, Symptoms: validation.Hangs, Check: eachLaunch(checkHostfile),
	Summary: "deepspeed has no hostfile, so it uses its own pod alone.",
	Remedy:  "Pass the controller's file with `--hostfile`, or start each pod with torchrun.",
}

func checkHostfile(s *validation.Subject, l *runs.Launch) *field.Error {
	file := l.Hostfile
	if l.Launcher != launcher.DeepSpeed || file.State != launcher.Default || mounts(l.Spec, file.Value) || podspec.Mentions(l.Template, path.Dir(file.Value)) {
		return nil
	}
	switch own := s.Hostfile; {
	case own != nil && mounts(l.Spec, own.File) && slices.ContainsFunc(own.Roles, func(role *workload.Role) bool { return role != l.At.Role }):
		return remark(l, file, "deepspeed looks for %s, so it runs in this pod alone and not in %s; add --hostfile=%s", file.Value, words.Count(own.Hosts(), "worker"), own.File)
	case l.MinNodes.Value > 1:
		return remark(l, l.MinNodes, "%s, but without a hostfile deepspeed has 1 node, and fails; add --hostfile, or use torchrun", stated(l.MinNodes))
	case repeatsWork(s, l):
		return remark(l, file, "without a hostfile deepspeed uses 1 node, so %d pods do the same work apart; start them with torchrun", l.At.Role.Group.Size())
	}
	return nil
}

// hostfileOf returns the controller's hostfile, if the launch starts its processes on all the pods of that.
func hostfileOf(s *validation.Subject, l *runs.Launch) *workload.Hostfile {
	file := s.Hostfile
	if file == nil || file.Hosts() == 0 || file.Slots.Count < 1 || !l.Remote.Is(true) || !l.Hosts.Is("") || !mounts(l.Spec, file.File) {
		return nil
	}
	if !l.Hostfile.Is("") && !l.Hostfile.Is(file.File) {
		return nil
	}
	return file
}

// mounts says whether a file lies on one of a container's volumes.
func mounts(container *corev1.Container, file string) bool {
	return slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return strings.HasPrefix(file+"/", path.Clean(mount.MountPath)+"/")
	})
}
