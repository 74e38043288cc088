package goodjobs

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

// withEnvFrom gives the workload variables through a ConfigMap.
func (s *site) withEnvFrom(b build.Builder, variables map[string]string) build.Builder {
	s.t.Helper()
	source := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "settings"}, Data: variables}
	must(s.t, s.Client.Create(s.t.Context(), source))
	return b.Container(func(c *corev1.Container) {
		c.EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: source.Name}}}}
	})
}

// environment puts a container's variables together as the kubelet does: envFrom first, and env over it.
func (s *site) environment(container corev1.Container) map[string]string {
	s.t.Helper()
	variables := map[string]string{}
	for _, from := range container.EnvFrom {
		var source corev1.ConfigMap
		must(s.t, s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: from.ConfigMapRef.Name}, &source))
		maps.Copy(variables, source.Data)
	}
	for _, variable := range container.Env {
		variables[variable.Name] = expansion.Expand(variable.Value, expansion.MappingFuncFor(variables))
	}
	return variables
}

// observeVariables observes what each pod's first container gets for the names of those that the user set.
func (s *site) observeVariables(pods []corev1.Pod, set map[string]string) {
	s.t.Helper()
	for _, pod := range pods {
		variables := s.environment(pod.Spec.Containers[0])
		for _, name := range slices.Sorted(maps.Keys(set)) {
			s.observe("%s=%s", name, variables[name])
		}
	}
}

func TestEnvFromWinsOverAPolicy(t *testing.T) {
	t.Parallel()
	eachKind(t, build.Kinds(), func(s *site, b build.Builder) {
		s.usePolicy("container: {env: [{name: NCCL_DEBUG, value: WARN}]}")
		mine := map[string]string{"NCCL_DEBUG": "TRACE"}
		s.submit(s.withEnvFrom(b, mine))
		s.observeVariables(s.running(2), mine)
	})
}

// The job can run without any of these, so Muster has no cause to set its own.
func TestEnvFromWinsOverMusters(t *testing.T) {
	t.Parallel()
	eachKind(t, []string{"Job", "JobSet", "LeaderWorkerSet", "MPIJob"}, func(s *site, b build.Builder) {
		s.addPool(2, nil)
		mine := map[string]string{"PET_MASTER_PORT": "12345", "PET_NPROC_PER_NODE": "1", "MUSTER_LEADER_ADDRESS": "head.example.com"}
		s.submit(s.withEnvFrom(s.onSlots(b).Limit("nvidia.com/gpu", "2").Annotate(api.AnnotationFramework, api.FrameworkTorch), mine))
		s.observeVariables(s.running(2), mine)
	})
}

// rendezvous names a framework's variables.
type rendezvous struct{ address, size, rank string }

var (
	torch = rendezvous{"PET_MASTER_ADDR", "PET_NNODES", "PET_NODE_RANK"}
	jax   = rendezvous{"JAX_COORDINATOR_ADDRESS", "JAX_NUM_PROCESSES", "JAX_PROCESS_ID"}
)

// wantOneWorld checks that all containers meet at one address, each with a rank of its own. Only
// Muster reads the annotation that asks for this, so the control has nothing to check.
func (s *site) wantOneWorld(pods []corev1.Pod, r rendezvous) {
	s.t.Helper()
	if !s.muster {
		return
	}
	var members []map[string]string
	for _, pod := range pods {
		for _, container := range pod.Spec.Containers {
			members = append(members, s.environment(container))
		}
	}
	var want, got []string
	for rank, member := range members {
		want = append(want, fmt.Sprintf("rank %d of %d at %s", rank, len(members), members[0][r.address]))
		got = append(got, fmt.Sprintf("rank %s of %s at %s", member[r.rank], member[r.size], member[r.address]))
		if member["TPU_PROCESS_PORT"] == "8476" {
			s.t.Error("TPU_PROCESS_PORT is the port of the coordinator in JAX up to 0.8.0")
		}
	}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(got))); diff != "" || members[0][r.address] == "" {
		s.t.Errorf("not one world at %q (-want +got):\n%s", members[0][r.address], diff)
	}
}

// twoRoles is a JobSet with the replicated job of each of two others.
func twoRoles(first, second build.Builder) build.Builder {
	job := func(b build.Builder, name string) string {
		return gjson.Get(b.Set("spec.replicatedJobs.worker.name", `"`+name+`"`).String(), "spec.replicatedJobs.0").Raw
	}
	return first.Set("spec.replicatedJobs", "["+job(first, "first")+","+job(second, "second")+"]")
}

func TestRolesAreOneFrameworkWorld(t *testing.T) {
	t.Parallel()
	jobSet := build.New("JobSet")
	t.Run("torch", func(t *testing.T) {
		t.Parallel()
		eachWorkload(t, map[string]build.Builder{
			"JobSet":          twoRoles(jobSet.Pods(1), jobSet.Pods(3)),
			"LeaderWorkerSet": build.New("LeaderWorkerSet").Pods(4),
			"TFJob":           build.New("TFJob").Pods(4),
		}, func(s *site, b build.Builder) {
			s.submit(b.Annotate(api.AnnotationFramework, api.FrameworkTorch))
			s.wantOneWorld(s.running(4), torch)
		})
	})
	jobSet = jobSet.Annotate(api.AnnotationFramework, api.FrameworkJAX)
	t.Run("JAX on two slices", func(t *testing.T) {
		t.Parallel()
		offAndOn(t, standard, func(s *site) {
			s.addSlice(v6e, "2x4", 2)
			s.addSlice(v6e, "2x4", 2)
			slice := s.onSlots(jobSet).TPU(v6e, "2x4", 4)
			s.submit(twoRoles(slice, slice))
			s.wantOneWorld(s.running(4), jax)
		})
	})
	t.Run("JAX with two containers on a host", func(t *testing.T) {
		t.Parallel()
		offAndOn(t, standard, func(s *site) {
			s.addSlice("tpu7x", "2x2x2", 2)
			s.addSlice("tpu7x", "2x2x2", 2)
			s.submit(s.onSlots(jobSet).Groups(2).TPU("tpu7x", "2x2x2", 2).Template(func(t *corev1.PodTemplateSpec) {
				chips := corev1.ResourceRequirements{Limits: corev1.ResourceList{"google.com/tpu": resource.MustParse("2")}}
				t.Spec.Containers = append(t.Spec.Containers, corev1.Container{Name: "second", Image: t.Spec.Containers[0].Image, Resources: chips})
			}))
			s.wantOneWorld(s.running(4), jax)
		})
	})
}
