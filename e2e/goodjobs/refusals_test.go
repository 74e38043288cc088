package goodjobs

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

// directKinds have controllers that create the workers' pods themselves. In the other kinds, the API
// server judges the template before anything can complete it.
var directKinds = []string{"MPIJob", "MPIJobV1", "PyTorchJob", "TFJob", "XGBoostJob", "PaddleJob", "JAXJob"}

// plainLeader takes the edits back from the leader's container, since an MPIJob's launcher is a Job.
func plainLeader(t *corev1.PodTemplateSpec) {
	main := &t.Spec.Containers[0]
	*main = corev1.Container{Name: main.Name, Image: main.Image}
}

func TestLimitRangeSuppliesTheLimit(t *testing.T) {
	t.Parallel()
	eachKind(t, directKinds, func(s *site, b build.Builder) {
		s.addRoom(2)
		s.create("{apiVersion: v1, kind: LimitRange, metadata: {name: slots}, spec: {limits: [{type: Container, default: {" + string(s.slot()) + ": 1}}]}}")
		s.submit(b.Request(s.slot(), "1").Leader(plainLeader))
		for _, pod := range s.running(2) {
			limit := pod.Spec.Containers[0].Resources.Limits[s.slot()]
			s.observe("limit: %s", &limit)
		}
	})
}

func TestInjectedVolumeCanBeMounted(t *testing.T) {
	t.Parallel()
	for name, injector := range map[string]struct {
		meta   metav1.ObjectMeta
		volume string
		kinds  []string
	}{
		"Vault":   {metav1.ObjectMeta{Annotations: map[string]string{"vault.hashicorp.com/agent-inject": "true"}}, "vault-secrets", directKinds[:3]},
		"Istio":   {metav1.ObjectMeta{Labels: map[string]string{"sidecar.istio.io/inject": "true"}}, "istio-envoy", directKinds[3:5]},
		"gcsfuse": {metav1.ObjectMeta{Annotations: map[string]string{"gke-gcsfuse/volumes": "true"}}, "gke-gcsfuse-cache", directKinds[5:]},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachKind(t, injector.kinds, func(s *site, b build.Builder) {
				s.inject(`[JSONPatch{op: "add", path: "/spec/volumes/-", value: {"name": "` + injector.volume + `"}}]`)
				s.submit(b.Template(func(t *corev1.PodTemplateSpec) {
					t.ObjectMeta = injector.meta
					t.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: injector.volume, MountPath: "/injected"}}
				}).Leader(plainLeader))
				s.running(2)
			})
		})
	}
}

// Two pods are too few for the slice, unless each is told to use its own host alone.
func TestTPUShapeComesFromEnvFrom(t *testing.T) {
	t.Parallel()
	eachKind(t, []string{"Job", "CronJob", "JobSet", "MPIJob", "PyTorchJob", "JAXJob"}, func(s *site, b build.Builder) {
		s.addSlice(v6e, "4x4", 4)
		alone := map[string]string{"TPU_WORKER_ID": "0", "TPU_WORKER_HOSTNAMES": "localhost", "TPU_PROCESS_BOUNDS": "1,1,1", "TPU_CHIPS_PER_PROCESS_BOUNDS": "2,2,1"}
		s.submit(s.withEnvFrom(s.onSlots(b).TPU(v6e, "4x4", 4), alone))
		s.observeVariables(s.running(2), alone)
	})
}

func TestPausingWithParallelismZero(t *testing.T) {
	t.Parallel()
	job := build.New("Job").Pods(4).Set("spec.completionMode", `"Indexed"`)
	eachWorkload(t, map[string]build.Builder{
		"gang":           job.Annotate(api.AnnotationGang, "true"),
		"TPU slice":      job.TPU(v6e, "4x4", 4),
		"torch":          job.Annotate(api.AnnotationFramework, api.FrameworkTorch),
		"run of CronJob": build.New("CronJob").Pods(4).TPU(v6e, "4x4", 4),
	}, func(s *site, b build.Builder) {
		s.addSlice(v6e, "4x4", 4)
		s.submit(s.onSlots(b))
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: s.running(4)[0].Labels[batchv1.JobNameLabel]}}
		s.patch(job, `{"spec":{"parallelism":0}}`)
		s.running(0)
		s.patch(job, `{"spec":{"parallelism":4}}`)
		s.running(4)
	})
}
