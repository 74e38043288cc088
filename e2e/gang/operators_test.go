package gang_test

import (
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// This test restarts the operators, so it runs alone.
func TestOperatorWithItsOwnGangSwitch(t *testing.T) {
	backend.Only(t, cluster.Coscheduling, cluster.Volcano) // The operators know no other.
	for name, test := range map[string]struct {
		operator       cluster.Component
		flag, manifest string
	}{
		"mpi-operator":      {cluster.MPIOperator, "--gang-scheduling=", mpiJob("v2beta1", "")},
		"training-operator": {cluster.TrainingOperator, "--gang-scheduler-name=", pyTorchJob("")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			restart := func(with cluster.Component) {
				standard.StopComponent(t, test.operator)
				standard.Install(t, with)
			}
			restart(test.operator.WithFlags(test.flag + backend.SchedulerName))
			t.Cleanup(func() { restart(test.operator) })

			s := roomySite(t, standard)
			workload := s.submit("train", test.manifest)
			for _, pod := range s.waitForRunning(3) {
				must(t, expect("the pod's group", backend.GroupOf(&pod), "train"))
			}
			// The reconciler has seen the first workload's pods by the time it has served a later one.
			later := s.submit("later", job(2, 2))
			s.waitForRunning(5)
			must(t, expect("the PodGroup", s.waitForGangs(2, 3)[1].GetName(), "train"))

			s.remove(workload)
			s.remove(later)
			s.waitForGangs()
		})
	}
}
