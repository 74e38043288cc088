package goodjobs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
)

const listPolicy = `
queue: {provider: kueue, name: research}
pod: {tolerations: [{key: gpu, operator: Exists}], volumes: [{name: data, emptyDir: {}}]}`

func tolerateSpot(t *corev1.PodTemplateSpec) {
	t.Spec.Tolerations = []corev1.Toleration{{Key: "spot", Operator: corev1.TolerationOpExists}}
}

// mountingData has lists of its own, and mounts the volume that the policy gives. With Muster off, it brings that itself.
func (s *site) mountingData(b build.Builder) build.Builder {
	empty := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	return b.Template(tolerateSpot).Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
		if t.Spec.Volumes = []corev1.Volume{{Name: "own", VolumeSource: empty}}; !s.muster {
			t.Spec.Volumes = append(t.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: empty})
		}
	})
}

func TestArgoCDFindsListsInSync(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	eachKind(t, build.Kinds(), func(s *site, b build.Builder) {
		s.usePolicy(listPolicy)
		b = s.mountingData(b)
		s.submit(b)
		for _, pod := range s.running(2) {
			if s.muster && !slices.ContainsFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == "gpu" }) {
				s.t.Errorf("pod %s lacks the policy's toleration", pod.Name)
			}
		}
		if !inSync(s.t, b, s.stored(b)) {
			s.t.Fatalf("the file\n%s\nis out of sync with\n%s", b, s.stored(b).JSON())
		}
	})
}

func TestAVolumeOfTheUsersTakesOverFromThePolicys(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	eachKind(t, []string{"LeaderWorkerSet"}, func(s *site, b build.Builder) {
		s.usePolicy(listPolicy)
		b = s.mountingData(b)
		s.Apply(s.t, s.namespace, b.String()).Must(s.t)
		s.running(2)
		s.Apply(s.t, s.namespace, b.Template(func(t *corev1.PodTemplateSpec) {
			t.Labels = map[string]string{"data": "own"}
			t.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/data"}}}}
		}).String()).Must(s.t)
		for _, pod := range s.running(2, client.MatchingLabels{"data": "own"}) {
			s.observe("%s", jsondoc.Marshal(pod.Spec.Volumes[0]))
		}
	})
}

// inSync is Argo CD's default diff of a file that was applied last. It patches a built-in kind as kubectl
// would. In a custom resource it overlooks the keys that the file lacks, but not the entries of a list.
func inSync(t *testing.T, file build.Builder, live *workload.Workload) bool {
	t.Helper()
	if !live.Kind.Builtin {
		return holdsAll(gjson.ParseBytes(live.JSON()), gjson.ParseBytes(file.JSON()))
	}
	schema, err := strategicpatch.NewPatchMetaFromStruct(live.Kind.NewObject())
	must(t, err)
	patch, err := strategicpatch.CreateThreeWayMergePatch(file.JSON(), file.JSON(), live.JSON(), schema, true)
	must(t, err)
	predicted, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live.JSON(), patch, schema)
	must(t, err)
	return jsondoc.Equal(predicted, live.JSON())
}

func holdsAll(live, file gjson.Result) bool {
	if !file.IsObject() && !file.IsArray() {
		return live.String() == file.String()
	}
	for key, value := range file.ForEach {
		if !holdsAll(live.Get(gjson.Escape(key.String())), value) {
			return false
		}
	}
	return file.IsObject() || len(live.Array()) == len(file.Array())
}

func TestAHelmReleaseGetsItsTTL(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	labelled := func(kind, name string) build.Builder {
		return build.New(kind).Name(name).Label("app.kubernetes.io/instance", "train").Label("app.kubernetes.io/managed-by", "Helm")
	}
	release, hook := labelled("Job", "release"), labelled("JobSet", "hook").Annotate("helm.sh/hook", "pre-install")
	flux, argo := labelled("Job", "flux").Label("helm.toolkit.fluxcd.io/name", "train"), labelled("Job", "argo")
	chart := t.TempDir()
	must(t, errors.Join(
		os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: train, version: 1.0.0}"), 0o600),
		os.Mkdir(filepath.Join(chart, "templates"), 0o700),
	))
	for _, b := range []build.Builder{release, hook, flux} {
		manifest, err := yaml.JSONToYAML(b.JSON())
		must(t, errors.Join(err, os.WriteFile(filepath.Join(chart, "templates", b.Workload().Name()+".yaml"), manifest, 0o600)))
	}

	offAndOn(t, standard, func(s *site) {
		s.usePolicy("job: {ttlSecondsAfterFinished: 3600}")
		s.Helm("install", "train", chart, "-n", s.namespace, "--disable-openapi-validation").Must(s.t)
		s.sendEach("apply --field-manager=argocd-controller", argo, []string{"argo"})
		s.running(8)
		for _, b := range []build.Builder{flux, argo} {
			s.observe("%s has a TTL: %t", b.Workload().Name(), s.stored(b).Fields.TTL[0].Value != nil)
		}
		for _, b := range []build.Builder{release, hook} {
			if has := s.stored(b).Fields.TTL[0].Value != nil; has != s.muster {
				s.t.Errorf("%s has a TTL: %t", b.Workload().Name(), has)
			}
		}
	})
}

// stored returns a workload as the cluster has it.
func (s *site) stored(b build.Builder) *workload.Workload {
	s.t.Helper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(b.Kind().GroupVersionKind)
	must(s.t, s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: b.Workload().Name()}, object))
	w, err := b.Kind().Decode(jsondoc.Marshal(object))
	must(s.t, err)
	return w
}
