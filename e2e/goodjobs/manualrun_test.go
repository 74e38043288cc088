package goodjobs

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

// nightly has a label that only the CronJob bears, and defaults that only CronJobs get.
func (s *site) nightly() build.Builder {
	s.usePolicy("limits: {requiredLabels: [team], maxPods: 2}")
	s.usePolicy(`
match: {kinds: [CronJob]}
container: {env: [{name: SITE, value: east}]}
job: {activeDeadlineSeconds: 600, ttlSecondsAfterFinished: 600}`)
	s.usePolicy("{match: {kinds: [Job]}, job: {backoffLimit: 1}, limits: {maxPods: 1}}")
	return build.New("CronJob").Label("team", "vision").Annotate(api.AnnotationGang, "true")
}

func TestAManualRunGetsWhatAScheduledRunGets(t *testing.T) {
	t.Parallel()
	play := func(s *site, cronJob build.Builder) {
		s.submit(cronJob)
		scheduled := s.running(2)[0].Labels[batchv1.JobNameLabel]
		s.Kubectl("create", "job", "by-hand", "-n", s.namespace, "--from=cronjob/train").Must(s.t)
		s.running(4)
		if diff := cmp.Diff(s.givenTo(scheduled), s.givenTo("by-hand")); diff != "" {
			s.t.Errorf("the runs differ (-scheduled +manual):\n%s", diff)
		}
	}
	t.Run("alone", func(t *testing.T) {
		t.Parallel()
		offAndOn(t, standard, func(s *site) { play(s, s.nightly()) })
	})
	t.Run("under Kueue", func(t *testing.T) {
		t.Parallel()
		offAndOn(t, withKueue.get(t), func(s *site) {
			s.addRoom(4)
			s.useQueue("")
			play(s, s.onSlots(s.nightly()).Set("spec.jobTemplate.metadata.labels", string(jsondoc.Marshal(map[string]string{kueueLabel: localQueue}))))
		})
	})
}

// given is what Muster can give a run.
type given struct {
	Deadline     *int64
	Retries, TTL *int32
	Scheduler    string
	InGang       bool
	Env          []corev1.EnvVar
}

func (s *site) givenTo(name string) given {
	spec := s.stored(build.New("Job").Name(name)).Roles[0].Job
	pod := s.WaitForReadyPods(s.t, s.namespace, 2, client.MatchingLabels{batchv1.JobNameLabel: name})[0]
	return given{
		Deadline: spec.ActiveDeadlineSeconds, Retries: spec.BackoffLimit, TTL: spec.TTLSecondsAfterFinished,
		Scheduler: pod.Spec.SchedulerName, InGang: pod.Labels[api.LabelPodGroup] != "", Env: pod.Spec.Containers[0].Env,
	}
}

func TestAJobThatOnlyClaimsToBeARunIsHeldToTheLimits(t *testing.T) {
	t.Parallel()
	s := (&site{Cluster: standard, muster: true}).open(t)
	s.create(s.nightly().String())
	run := s.Kubectl("create", "job", "by-hand", "-n", s.namespace, "--from=cronjob/train", "--dry-run=client", "-o", "json").Must(t)
	for _, test := range []struct{ name, path, value, want string }{
		{name: "the run itself", path: "metadata.name", value: `"again"`},
		{"more pods", "spec.completions", "9", "[limit-pods]"},
		{"another image", "spec.template.spec.containers.main.image", `"other"`, "[limit-labels]"},
		{"a CronJob of another UID", "metadata.ownerReferences.train.uid", `"0"`, "[limit-labels]"},
		{"a CronJob that does not exist", "metadata.ownerReferences.train.name", `"other"`, "[limit-labels]"},
		{"a name that no CronJob can have", "metadata.ownerReferences.train.name", `"a/b"`, "[limit-labels]"},
	} {
		job := jsondoc.New([]byte(run))
		if !job.Set(strings.Split(test.path, "."), []byte(test.value)) {
			t.Fatalf("%s: the Job has no %s", test.name, test.path)
		}
		admitted := s.Kubectl("create", "-n", s.namespace, "--dry-run=server", "--validate=false", "-f", "-").WithInput(string(job.Bytes())).Run(t)
		checked := s.CLI("check", "--cluster", "-n", s.namespace, "-").WithInput(string(job.Bytes())).Run(t)
		for who, result := range map[string]cluster.Result{"admission": admitted, "check": checked} {
			if (result.ExitCode == 0) != (test.want == "") || !strings.Contains(result.String(), test.want) {
				t.Errorf("%s: want the refusal %q from %s, got %s", test.name, test.want, who, result)
			}
		}
	}
}
