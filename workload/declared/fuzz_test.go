package declared_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/reconciler"
	"github.com/muster-dev/muster/workload/declared"
	"github.com/muster-dev/muster/workload/kinds"
)

const (
	richPolicy = `gang: {backend: volcano}
job: {ttlSecondsAfterFinished: 60}
pod: {nodeSelector: {pool: a}, volumes: [{name: data, emptyDir: {}}], sharedMemory: true}
container: {env: [{name: A, value: b}], resources: {limits: {cpu: 1}}}
limits: {maxPods: 64, maxResources: {nvidia.com/gpu: 1}, requireQueue: true}`
	richMetadata = `metadata: {name: sim, annotations: {muster.dev/gang: "true", muster.dev/framework: torch, muster.dev/start: leader-ready, muster.dev/same-topology: rack}}`
	richTemplate = `{spec: {nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4}, containers: [{name: main, image: a,
  command: [torchrun, --nnodes=4, "--node-rank=$(RANK)", a.py], readinessProbe: {httpGet: {port: 80}}, volumeMounts: [{name: data, mountPath: /data}], resources: {limits: {google.com/tpu: 4}}}]}}`
)

// seeds returns specs, each with an object that matches it.
func seeds(t testing.TB) (pairs [][2][]byte) {
	for _, seed := range []struct {
		spec   declared.Spec
		object string
	}{
		{example(t, "statefulset"), "replicas: 4, serviceName: a, podManagementPolicy: Parallel, ordinals: {start: 0}, selector: {}, volumeClaimTemplates: [{metadata: {name: data}}], template: $T"},
		{example(t, "sparkapplication"), "suspend: false, volumes: [{name: data}], driver: {cores: 1}, executor: {instances: 4, gpu: {name: nvidia.com/gpu, quantity: 1}, template: $T}"},
		{specOf(t, identity+", "+twoRoles), "head: {template: $T}, workers: {count: 3, template: $T}"},
		{
			specOf(t, identity+", roles: [{list: spec.pools, template: t, replicas: size, factor: hosts}, {map: spec.more, template: .}], pods: {indexLabel: i}"),
			"pools: [{name: a, size: 2, hosts: 2, t: $T}, {t: $T}], more: {b: $T}",
		},
	} {
		object, err := yaml.YAMLToJSON([]byte("---\n{" + richMetadata + ", spec: {" + strings.ReplaceAll(seed.object, "$T", richTemplate) + "}, status: {conditions: [{type: A}]}}"))
		if err != nil {
			t.Fatal(err)
		}
		pairs = append(pairs, [2][]byte{jsondoc.Marshal(seed.spec), object})
	}
	return pairs
}

func FuzzDeclaredKind(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(exercise)
}

// exercise takes an object through all that reads the model. Admitting it again must change nothing.
func exercise(t *testing.T, description, object []byte) {
	var spec declared.Spec
	if json.Unmarshal(description, &spec) != nil || len(spec.Check(kinds.Builtin())) > 0 || !gjson.ValidBytes(object) {
		return
	}
	s := siteOf(t, spec, richPolicy)
	w, err := s.kind.Decode(object)
	if err != nil {
		return
	}
	stored, _ := s.admit(t, w)
	if patch := s.Update(defaulting.Request{Workload: stored}, stored).Patch(); len(patch) > 0 {
		t.Errorf("an update with no change gets the patch %s", jsondoc.MarshalPatch(patch))
	}
	predicted := s.Predict(stored)
	preview := reconciler.NewPreview(predicted)
	snapshot := &diagnosis.Snapshot{Rules: s.Rules, Workload: stored}
	for _, role := range predicted.Roles {
		if pod, err := predicted.TracedPodAt(role.First()); err == nil && role.Total() > 0 {
			preview.Add(pod.Pod)
			snapshot.Pods.Items = append(snapshot.Pods.Items, *pod.Pod)
		}
	}
	preview.Objects()
	snapshot.Pods.Read = true
	diagnosis.Diagnose(snapshot)
}

func TestNoValueAtAnyPlacePanics(t *testing.T) {
	values := []string{"null", "0", "-1", "1e30", "2147483647", `""`, `"a=b"`, "true", "[]", "[null]", "[[]]", "{}", `{"spec":{}}`}
	random := rand.New(rand.NewPCG(1, 0))
	for _, seed := range seeds(t) {
		for _, place := range places(gjson.GetBytes(seed[1], "spec"), []string{"spec"}) {
			for _, i := range random.Perm(len(values))[:5] {
				document := jsondoc.New(seed[1])
				document.Set(place, json.RawMessage(values[i]))
				t.Run(fmt.Sprintf("%q=%s", place, values[i]), func(t *testing.T) { exercise(t, seed[0], document.Bytes()) })
			}
		}
	}
}

// places returns the path of a value and of all in it, short of the insides of containers.
func places(value gjson.Result, path []string) [][]string {
	all := [][]string{path}
	if value.Type != gjson.JSON || path[len(path)-1] == "containers" || path[len(path)-1] == "nodeSelector" {
		return all
	}
	for key, child := range value.ForEach {
		step := key.Str
		if value.IsArray() {
			step = jsondoc.Position + key.String()
		}
		all = append(all, places(child, append(path[:len(path):len(path)], step))...)
	}
	return all
}
