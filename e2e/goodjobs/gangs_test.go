package goodjobs

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestHighPriorityPreempts(t *testing.T) {
	standard.ParallelWithPreemption(t)
	eachKind(t, build.Kinds(), func(s *site, b build.Builder) {
		s.addPool(2, nil)
		s.MakeRoomInQueue(s.t, map[corev1.ResourceName]string{s.slot(): "2"})
		s.fill(2)
		s.create("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: " + s.namespace + "}, value: 90}")
		s.submit(s.onSlots(b).Annotate(api.AnnotationGang, "true").Template(func(t *corev1.PodTemplateSpec) { t.Spec.PriorityClassName = s.namespace }))
		s.running(2, notFillers)
	})
}

// Any new pod or PodGroup has coscheduling try every waiting gang again, so this test runs alone.
func TestWaitingGangStartsWithinSeconds(t *testing.T) {
	const (
		// The scheduler's longest backoff is 10 seconds. After it, only an event brings another try.
		wait = 11 * time.Second
		// The scheduler's own retry comes after five minutes.
		soon = 30 * time.Second
	)
	kinds := []string{"Job", "JobSet", "LeaderWorkerSet", "MPIJob", "PyTorchJob"}
	pods := 2 * len(kinds)
	for name, takeRoom := range map[string]func(*site) (free func()){
		"a node is added": func(s *site) func() { return func() { s.addRoom(pods) } },
		"other pods end": func(s *site) func() {
			s.addRoom(pods)
			fillers := s.fill(pods)
			return func() { s.succeed(fillers...) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			// A pod that gets a node wakes the gangs too, so the control frees its room last.
			var gangsWait sync.Mutex
			offAndOn(t, standard, func(s *site) {
				if s.muster {
					gangsWait.Lock()
					defer gangsWait.Unlock()
				}
				free := takeRoom(s)
				for _, kind := range kinds {
					s.submit(s.onSlots(build.New(kind)).Name(strings.ToLower(kind)).Annotate(api.AnnotationGang, "true"))
				}
				s.waitUntilRefused(pods)
				// A pod's first try may come before its PodGroup. One slot, too few for a gang, brings a second.
				s.addRoom(1)
				time.Sleep(wait)
				if !s.muster {
					gangsWait.Lock()
					defer gangsWait.Unlock()
				}

				free()
				freed := time.Now()
				s.running(pods, notFillers)
				s.observe("they started within %v: %t", soon, time.Since(freed) < soon)
			})
		})
	}
}

// elastic is a job of four workers that can do with two.
func elastic(kind, roles string) build.Builder {
	return build.New(kind).Pods(5).Set("spec.elasticPolicy", `{"minReplicas":2,"maxReplicas":4}`).
		Set("spec."+roles+".Master", "null").Set("spec."+roles+".Worker.restartPolicy", `"OnFailure"`)
}

func eachElasticKind(t *testing.T, play func(*site, build.Builder)) {
	t.Helper()
	eachWorkload(t, map[string]build.Builder{
		"PyTorchJob": elastic("PyTorchJob", "pytorchReplicaSpecs"),
		"PaddleJob":  elastic("PaddleJob", "paddleReplicaSpecs"),
	}, play)
}

func TestElasticJobStartsBelowFullSize(t *testing.T) {
	t.Parallel()
	eachElasticKind(t, func(s *site, b build.Builder) {
		s.addRoom(2)
		s.submit(s.onSlots(b))
		s.running(2)
		s.addRoom(1)
		s.running(3)
	})
}

func TestElasticJobRegainsALostWorker(t *testing.T) {
	t.Parallel()
	eachElasticKind(t, func(s *site, b build.Builder) {
		s.addPool(4, nil)
		s.submit(s.onSlots(b))
		for _, lost := range s.running(4)[2:] {
			s.patch(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: lost.Spec.NodeName}}, `{"spec":{"unschedulable":true}}`)
			must(s.t, s.Client.Delete(s.t.Context(), &lost))
		}
		s.waitUntilRefused(2)
		s.running(2)
		s.addRoom(1)
		s.running(3)
	})
}

// sweeps have four independent pods each, more of which could run at once than there will be room for.
var sweeps = map[string]build.Builder{
	"Job":                    build.New("Job").Pods(4).Set("spec.completionMode", `"Indexed"`),
	"Job in waves":           build.New("Job").Pods(3).Set("spec.completions", "4"),
	"CronJob in waves":       build.New("CronJob").Pods(3).Set("spec.jobTemplate.spec.completions", "4"),
	"JobSet in waves":        build.New("JobSet").Pods(3).Set("spec.replicatedJobs.worker.template.spec.completions", "4"),
	"JobSet of one-pod Jobs": build.New("JobSet").Groups(4).Pods(1),
}

func TestSweepRunsInTheRoomThereIs(t *testing.T) {
	t.Parallel()
	eachWorkload(t, sweeps, func(s *site, b build.Builder) {
		s.addRoom(1)
		s.submit(s.onSlots(b))
		for range 4 {
			s.succeed(s.running(1)...)
		}
	})
}

func TestSweepRunsWithinAPodQuota(t *testing.T) {
	t.Parallel()
	eachWorkload(t, sweeps, func(s *site, b build.Builder) {
		s.useQuota("pods: 2")
		s.submit(b)
		for range 2 {
			s.succeed(s.running(2)...)
		}
	})
}

const minAvailable = "spec.runPolicy.schedulingPolicy.minAvailable"

// An operator ignores minAvailable unless its own gang switch is on.
func TestGangSizeAdmitsAJobWithNoGang(t *testing.T) {
	t.Parallel()
	t.Run("no back end", func(t *testing.T) {
		t.Parallel()
		eachKind(t, []string{"MPIJob", "MPIJobV1", "PyTorchJob", "XGBoostJob"}, func(s *site, b build.Builder) {
			s.withoutGangs()
			s.submit(b.Set(minAvailable, "5"))
			s.running(2)
		})
	})
	t.Run("gang turned off", func(t *testing.T) {
		t.Parallel()
		eachKind(t, []string{"TFJob", "PaddleJob", "JAXJob"}, func(s *site, b build.Builder) {
			s.submit(b.Set(minAvailable, "5").Annotate(api.AnnotationGang, "false"))
			s.running(2)
		})
	})
}

func TestGangShrinksBelowItsMinimum(t *testing.T) {
	t.Parallel()
	workers := func(roles string, count int) string {
		return fmt.Sprintf(`{"spec":{%q:{"Worker":{"replicas":%d}}}}`, roles, count)
	}
	for name, test := range map[string]struct {
		workload build.Builder
		shrink   string
	}{
		"Job":        {build.New("Job").Pods(4).Annotate(api.AnnotationMinAvailable, "4"), `{"spec":{"parallelism":2}}`},
		"MPIJob":     {build.New("MPIJob").Pods(4).Set(minAvailable, "4"), workers("mpiReplicaSpecs", 1)},
		"TFJob":      {build.New("TFJob").Pods(4).Set(minAvailable, "4"), workers("tfReplicaSpecs", 1)},
		"PyTorchJob": {elastic("PyTorchJob", "pytorchReplicaSpecs").Set(minAvailable, "4"), workers("pytorchReplicaSpecs", 2)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			offAndOn(t, standard, func(s *site) {
				workload := s.submit(test.workload)
				s.running(4)
				s.patch(workload, test.shrink)
				s.running(2)
			})
		})
	}
	t.Run("through scale", func(t *testing.T) {
		t.Parallel()
		offAndOn(t, standard, func(s *site) {
			s.submit(elastic("PyTorchJob", "pytorchReplicaSpecs").Set(minAvailable, "4"))
			s.running(4)
			s.Kubectl("scale", "pytorchjob/train", "--replicas=2", "-n", s.namespace).Must(s.t)
			s.running(2)
		})
	})
}
