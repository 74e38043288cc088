package defaulting_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload"
)

const (
	listPolicy    = "{queue: {provider: kueue, name: q}, pod: {tolerations: [{key: gpu, operator: Exists}], volumes: [{name: data, emptyDir: {}}]}}"
	lwsWorkerSpec = "spec|leaderWorkerTemplate|workerTemplate|spec|"
)

func mountData(t *corev1.PodTemplateSpec) {
	t.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
}

func ownLists(t *corev1.PodTemplateSpec) {
	t.Spec.Tolerations = []corev1.Toleration{{Key: "spot", Operator: corev1.TolerationOpExists}}
	t.Spec.Volumes = []corev1.Volume{{Name: "own", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
}

func expectLists(t *testing.T, w *workload.Workload, want string) {
	t.Helper()
	for _, role := range w.Roles {
		spec := jsondoc.Marshal(role.Template.Spec)
		if got := gjson.GetBytes(spec, "[tolerations.#.key,volumes.#.name]").Raw; got != want {
			t.Errorf("the %s template of a %s has the tolerations and volumes %s, want %s", role.Name, w.Kind.Kind, got, want)
		}
	}
}

func TestAListThatTheUserLeftOutIsFilled(t *testing.T) {
	for _, kind := range build.Kinds() {
		expectLists(t, create(t, build.New(kind).Template(mountData), defaultsOf(listPolicy)), `[["gpu"],["data"]]`)
	}
}

func TestTheUsersListsStayAndPodsGetThePolicysEntries(t *testing.T) {
	for _, kind := range build.Kinds() {
		t.Run(kind, func(t *testing.T) {
			sent := build.New(kind).Template(mountData).Template(ownLists).Workload()
			result := defaulting.Create(defaulting.Request{Workload: sent, Served: true}, defaultsOf(listPolicy))
			w, want := stored(t, sent, result), `[["spot"],["own"]]`
			if w.Kind.Builtin {
				want = `[["spot"],["own","data"]]`
			}
			expectLists(t, w, want)
			if len(result.Skipped) != len(w.Roles) || !strings.Contains(result.Skipped[0].Detail, "Kueue") {
				t.Errorf("got the notes %v, want one on Kueue for each role", result.Skipped)
			}
			for _, pod := range podsOf(t, w) {
				if got := gjson.GetBytes(jsondoc.Marshal(pod.Spec), `[tolerations.#.key,volumes.#(name=="data")#.name]`).Raw; got != `[["spot","gpu"],["data"]]` {
					t.Errorf("a pod has %s", got)
				}
			}
			for _, finding := range rules.Builtin().Check(validation.Input{Workload: w}) {
				if finding.Severity == v1alpha1.SeverityError {
					t.Error(finding)
				}
			}
		})
	}
}

func TestNoListOfTheUsersGrows(t *testing.T) {
	var compare func(t *rapid.T, path string, sent, got gjson.Result)
	compare = func(t *rapid.T, path string, sent, got gjson.Result) {
		if sent.IsArray() && len(sent.Array()) != len(got.Array()) {
			t.Fatalf("%s grew from %s to %s", path, sent.Raw, got.Raw)
		}
		if sent.IsArray() || sent.IsObject() {
			for key, value := range sent.ForEach {
				compare(t, path+"."+key.String(), value, got.Get(gjson.Escape(key.String())))
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		b, defaults := anyCase(t)
		if !b.Kind().Builtin && rapid.Bool().Draw(t, "mounts the policy's volume") {
			b = b.Template(mountData)
		}
		compare(t, "", gjson.ParseBytes(b.JSON()), gjson.ParseBytes(create(t, b, defaults).JSON()))
	})
}

func TestAFilledListGivesWayToTheUsersAndComesBack(t *testing.T) {
	b := build.New("LeaderWorkerSet").Template(mountData)
	own := update(t, create(t, b, defaultsOf(listPolicy)), b.Template(ownLists).Workload())
	expectLists(t, own, `[["spot"],["own"]]`)
	expectLists(t, update(t, own, b.Workload()), `[["gpu"],["data"]]`)
}

func TestAFilledListOutlastsKueuesEntries(t *testing.T) {
	const path, ours = "spec|template|spec|tolerations", `{"key":"gpu","operator":"Exists"}`
	b := build.New("Job").Set("spec.suspend", "true")
	queued := create(t, b, defaultsOf(listPolicy))
	admitted := update(t, queued, edited(t, queued, path, `[`+ours+`,{"key":"flavor","operator":"Exists"}]`))
	expectLists(t, admitted, `[["gpu","flavor"]]`)
	requeued := update(t, admitted, edited(t, admitted, path, `[`+ours+`]`))
	if !jsondoc.Equal(queued.JSON(), requeued.JSON()) {
		t.Errorf("got %s, want %s", requeued.JSON(), queued.JSON())
	}
}

// The first plan format appended to the user's lists.
func TestAnAppendedEntryStaysUntilTheUserTakesItsName(t *testing.T) {
	b := build.New("LeaderWorkerSet").Template(mountData).Template(ownLists)
	old := create(t, b, defaultsOf(listPolicy))
	record, err := plan.ReadRecord(old.Meta.Annotations)
	if err != nil {
		t.Fatal(err)
	}
	record.Version = 1
	document := jsondoc.New([]byte(strings.ReplaceAll(string(old.JSON()), `\"v\":2`, `\"v\":1`)))
	for _, role := range old.Roles {
		for list, value := range map[string]string{"tolerations": `{"key":"gpu","operator":"Exists"}`, "volumes": `{"name":"data","emptyDir":{}}`} {
			added := plan.Addition{Path: role.TemplatePath.Child("spec", list).Steps(), Value: []byte(value), Element: true}
			document.Append(added.Path, added.Value)
			record.Added = append(record.Added, added)
		}
	}
	document.Set([]string{"metadata", "annotations", api.AnnotationPlan}, jsondoc.Marshal(record.String()))
	old = decode(t, old.Kind, document.Bytes())

	for _, sent := range []*workload.Workload{old, b.Workload()} {
		if got := update(t, old, sent); !jsondoc.Equal(old.JSON(), got.JSON()) {
			t.Errorf("got %s, want %s", got.JSON(), old.JSON())
		}
	}
	const own = `[{"name":"data","configMap":{"name":"mine"}}]`
	expect(t, update(t, old, edited(t, b.Workload(), lwsWorkerSpec+"volumes", own)), lwsWorker+"volumes", own)
}

func TestAChildGetsThePlannedVolumesThatItLacks(t *testing.T) {
	template := string(jsondoc.Marshal(create(t, build.New("LeaderWorkerSet").Template(mountData).Template(ownLists), defaultsOf(listPolicy)).Roles[0].Template))
	const applier = `"managedFields":[{"manager":"lws","operation":"Apply","fieldsV1":{"f:spec":{"f:template":{"f:spec":{"f:containers":{}}}}}}]`
	for _, test := range []struct{ name, metadata, spec, path, want string }{
		{name: "a mounted volume", path: "spec.template.spec.volumes.#.name", want: `["own","data"]`},
		{name: "not where a claim has the name", spec: `,"volumeClaimTemplates":[{"metadata":{"name":"data"}}]`, path: "spec.template.spec.volumes.#.name", want: `["own"]`},
		{
			name: "whoever applies the template owns it", metadata: applier,
			path: "metadata.managedFields.0.fieldsV1.f:spec.f:template.f:spec.f:volumes", want: `{"k:{\"name\":\"data\"}":{".":{},"f:name":{},"f:emptyDir":{".":{}}}}`,
		},
	} {
		object := []byte(`{"metadata":{` + test.metadata + `},"spec":{"template":` + template + test.spec + `}}`)
		patch, err := defaulting.Child(object)
		if err != nil {
			t.Fatal(err)
		}
		object = patched(t, object, patch)
		if got := gjson.GetBytes(object, test.path).Raw; !jsondoc.Equal([]byte(got), []byte(test.want)) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
		if again, _ := defaulting.Child(object); len(again) > 0 {
			t.Errorf("%s: a second run patches it: %s", test.name, jsondoc.Marshal(again))
		}
	}
}
