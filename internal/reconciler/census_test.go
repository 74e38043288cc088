package reconciler

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/watchdog"
)

type lastSighting struct{ watchdog.Sighting }

func (l *lastSighting) Saw(s watchdog.Sighting) { l.Sighting = s }
func (l *lastSighting) Lost(watchdog.Ref)       { l.Sighting = watchdog.Sighting{} }

func (w *world) expectSighting(want diagnosis.State) watchdog.Sighting {
	w.t.Helper()
	w.catchUp()
	var last lastSighting
	(&census{reconciler: w.reconciler, observer: &last}).count(w.t.Context(), w.key)
	expectEqual(w.t, "the state", want, last.State)
	return last.Sighting
}

func TestTheCachesShowWhichWorkloadsAreWell(t *testing.T) {
	for name, manifest := range map[string]string{
		"Job": job("", jobSpec(3, 3)), "JobSet": jobSet("", 2, jobSpec(2, 2)), "LeaderWorkerSet": leaderWorkerSet(2, 2),
		"PyTorchJob": pyTorchJob("", 2, ""), "MPIJob": mpiJob(2, ""),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "none")
			w.submit(manifest)
			w.expectSighting(diagnosis.StatePending)
			pods := w.createPods()
			w.expectSighting(diagnosis.StatePending)
			w.change(bind, pods...)
			starting := w.expectSighting(diagnosis.StateStarting)
			w.change(func(p *corev1.Pod) {
				p.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}}}
			}, pods[0])
			if w.expectSighting(diagnosis.StateStarting).Version == starting.Version {
				t.Error("a new fault leaves the version as it was")
			}
			w.change(becomeReady, pods...)
			w.expectSighting(diagnosis.StateRunning)
			w.change(succeed, pods[0])
			w.expectSighting(diagnosis.StateRunning)
			w.deletePods(pods[1])
			w.expectSighting(diagnosis.StatePending)
			w.remove(w.key.kind.GroupVersionResource(), w.key.name)
			w.expectSighting("")
		})
	}
}

func TestAJobThatGoesInWavesLacksAPodUntilItsLastOnes(t *testing.T) {
	w := newWorld(t, "none")
	pods := w.run(job("", jobSpec(2, 4)))
	w.change(bind, pods...)
	w.change(becomeReady, pods...)
	w.deletePods(pods[0])
	w.edit("{status: {succeeded: 2}}")
	w.expectSighting(diagnosis.StatePending)
	w.edit("{status: {succeeded: 3}}")
	w.expectSighting(diagnosis.StateRunning)
}
