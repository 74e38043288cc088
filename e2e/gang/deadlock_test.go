package gang_test

import (
	"testing"
)

// Each of these workloads has pods that cannot exist until others run. Had its gang counted them, no pod would.
func TestPodsThatComeLaterAreNotCounted(t *testing.T) {
	t.Parallel()
	driver := replicatedJob("driver", 1, 2, "")
	for name, test := range map[string]struct {
		manifest string
		pods     int
		minimums []int64
	}{
		"LWS starts its leader first": {leaderWorkerSet("", 4, "startupPolicy: LeaderReady"), 4, []int64{1, 3}},
		"LWS places its leader first": {leaderWorkerSet("leaderworkerset.sigs.k8s.io/exclusive-topology: "+rackLabel, 4, ""), 4, []int64{1, 3}},
		"JobSet places its leaders first": {
			jobSet("alpha.jobset.sigs.k8s.io/exclusive-topology: "+rackLabel, "replicatedJobs: ["+replicatedJob("workers", 2, 3, "")+"]"), 6, []int64{2, 4},
		},
		"JobSet has dependsOn": {
			jobSet("", "replicatedJobs: ["+driver+", "+replicatedJob("workers", 1, 3, "dependsOn: [{name: driver, status: Ready}]")+"]"), 5, []int64{2, 3},
		},
		"JobSet starts in order": {
			jobSet("", "startupPolicy: {startupPolicyOrder: InOrder}, replicatedJobs: ["+driver+", "+replicatedJob("workers", 1, 3, "")+"]"), 5, []int64{2, 3},
		},
		"MPIJob launcher waits":     {mpiJob("v2beta1", "launcherCreationPolicy: WaitForWorkersReady"), 3, []int64{2}},
		"Job has fewer completions": {job(5, 3), 3, []int64{3}},
		"Muster gates the workers":  {pyTorchJob("muster.dev/start: leader-ready"), 3, []int64{1, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &site{standard, t, standard.Namespace(t)}
			s.addNodes(2, 10)
			workload := s.submit("train", test.manifest)
			s.waitForRunning(test.pods)
			s.waitForGangs(test.minimums...)
			s.remove(workload)
			s.waitForNothingLeft()
		})
	}
}

func TestLastWaveIsSmallerThanTheGang(t *testing.T) {
	t.Parallel()
	for name, manifest := range map[string]string{
		"Job":    job(3, 5),
		"JobSet": jobSet(gangAsked, "replicatedJobs: [{name: workers, template: {spec: {"+jobSpec(3, 5)+"}}}]"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := roomySite(t, standard)
			s.submit("train", manifest)
			first := s.waitForRunning(3)
			s.waitForGangs(3)

			s.succeed(first...)
			for i := range first {
				s.delete(&first[i]) // The gang must not depend on finished pods staying around.
			}
			last := s.waitForRunning(2, first...)
			s.waitForGangs(2)

			s.succeed(last...)
			s.waitForNothingLeft()
		})
	}
}

func TestReplacementStartsAfterItsPeersHaveSucceeded(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	s.submit("train", pyTorchJob(""))
	pods := s.waitForRunning(3)
	s.succeed(pods[1])
	s.kill(&pods[2])
	s.waitForRunning(2, pods[2])
	s.waitForGangs(2 + s.stillCounted(1))

	s.finish()
	s.waitForNothingLeft()
}

// stillCounted returns how many of the pods that have succeeded the scheduler goes on counting.
func (s *site) stillCounted(succeeded int64) int64 {
	if s.Backend.CountsSucceeded {
		return succeeded
	}
	return 0
}

func TestStageAfterOneThatHasCompleted(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	s.submit("train", jobSet("", "replicatedJobs: ["+replicatedJob("prepare", 1, 2, "")+", "+
		replicatedJob("workers", 1, 3, "dependsOn: [{name: prepare, status: Complete}]")+"]"))
	s.succeed(s.waitForRunning(2)...)
	workers := s.waitForRunning(3)
	s.waitForGangs(3)

	s.succeed(workers...)
	s.waitForNothingLeft()
}

// The startup policy is not part of a revision, so the pods keep a plan that knows nothing of it.
func TestLWSTurnsToLeaderReadyLater(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	workload := s.submit("serve", leaderWorkerSet("", 3, ""))
	s.waitForRunning(3)

	s.patch(workload, `{"spec":{"startupPolicy":"LeaderReady","replicas":2}}`)
	s.waitForRunning(6)
	s.remove(workload)
	s.waitForNothingLeft()
}

func TestLWSGroupOfAnOlderRevision(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	workload := s.submit("serve", leaderWorkerSet("", 3, "replicas: 2, rolloutStrategy: {type: RollingUpdate, rollingUpdateConfiguration: {partition: 1}}"))
	old := s.waitForRunning(6)
	s.patch(workload, `{"spec":{"leaderWorkerTemplate":{"size":2}}}`)
	s.waitForRunning(2, old...)
	s.waitForGangs(2, 3)

	s.delete(&old[0]) // The leader comes back with the old size, and gets workers by the new one.
	s.waitForRunning(4, old...)
	s.waitForGangs(2, 2)
	s.remove(workload)
	s.waitForNothingLeft()
}
